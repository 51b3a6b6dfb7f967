#include "operators/kit/ranking/ranking.h"

#include <algorithm>

#include "operators/kit/sort/radix_sort.h"
#include "operators/kit/sort/row_codec.h"
#include "operators/kit/types/untyped.h"
#include "operators/kit/windows/panes.h"

namespace storm {

namespace {

template <typename T>
[[gnu::always_inline]] inline void prefetch_all(const T& object) {
  constexpr size_t kLineBytes = 64;
  const char* bytes = reinterpret_cast<const char*>(&object);
  for (size_t at = 0; at < sizeof object + kLineBytes - 1; at += kLineBytes)
    __builtin_prefetch(bytes + std::min(at, sizeof object - 1));
}

}  // namespace

class Ranking::Groups final : public StateVector<Group> {
 public:
  explicit Groups(Ranking& owner) : owner_(owner) {}

  /// Only the rows, since all else follows from them.
  void save(uint32_t id, std::string& out) const override {
    for (const std::string_view row : (*this)[id].rows()) {
      pack_unsigned(out, row.size());
      out += row;
    }
  }

  void load(uint32_t id, std::string_view saved) override {
    for (ByteReader in(saved); !in.empty();) {
      owner_.unpack_row(in.bytes());
      change(id, [&](Group& group) { owner_.add_row(group); });
    }
  }

 private:
  Ranking& owner_;
};

std::vector<std::string_view> Ranking::Group::rows() const {
  std::vector<std::string_view> all = collect(top.rows(), &RankedRow::packed);
  if (!undecided) return all;
  for (const auto& [words, more] : *undecided)
    std::ranges::transform(more.rows(), std::back_inserter(all), &RankedRow::packed);
  return all;
}

size_t Ranking::Group::extra_bytes() const {
  size_t bytes = top.extra_bytes();
  if (!undecided) return bytes;
  for (const auto& [words, more] : *undecided) bytes += more.extra_bytes();
  return bytes;
}

Ranking::Ranking(const RankingPlan& plan, Context& context)
    : plan_(plan),
      context_(context),
      order_(plan.fields, plan.sort, context),
      row_(plan.fields.size()),
      emitted_((plan.gathering.window ? kWindowFields : 0) + row_.size() + (plan.with_rank ? 1 : 0)) {}

std::unique_ptr<KeyStates> Ranking::make_states() {
  return std::make_unique<Groups>(*this);
}

std::vector<Value> Ranking::key_fields() const {
  return collect(plan_.by, [&](const FieldRef& field) {
    return row_.at(static_cast<size_t>(std::ranges::find(plan_.fields, field.name, &Field::name) -
                                       plan_.fields.begin()));
  });
}

std::optional<bool> Ranking::inherits(Heir& heir, const Value& /*key*/, std::string_view saved) {
  if (saved.empty()) return std::nullopt;
  unpack_row(ByteReader(saved).bytes());
  return heir.takes_key(key_fields());
}

Rows Ranking::prepare(const Rows& rows) {
  for (size_t i = 0; i < order_.untyped().size(); ++i) {
    if (!order_.untyped()[i]) continue;
    order_.untyped()[i]->survey(sort_column(rows, i),
                                [&](size_t row) { return context_.place_of(rows.origin(row)); });
  }
  return rows;
}

size_t Ranking::count_sound(const Rows& rows) const {
  size_t count = rows.size();
  for (size_t i = 0; i < order_.untyped().size(); ++i) {
    if (!order_.untyped()[i] || order_.untyped()[i]->by() != By::Number) continue;
    const std::span<const Value> values = sort_column(rows, i).first(count);
    const auto is_word = [](const Value& value) { return !value.is_number() && !as_number(value); };
    count = static_cast<size_t>(std::ranges::find_if(values, is_word) - values.begin());
  }
  return count;
}

void Ranking::reject(const Rows& row) {
  for (size_t i = 0; i < order_.untyped().size(); ++i) {
    if (!order_.untyped()[i]) continue;
    if (const auto cause = order_.untyped()[i]->objection(sort_column(row, i).front()))
      return context_.reject({row.origin(0), row.record(0), *cause});
  }
}

std::span<const Value> Ranking::keys_of(const Rows& rows) {
  key_bytes_.clear();
  key_ends_.resize(rows.size());
  for (size_t row = 0; row < rows.size(); ++row) {
    for (const FieldRef& field : plan_.by) append_sort_key(key_bytes_, rows.column(field)[row]);
    key_ends_[row] = key_bytes_.size();
  }
  key_bytes_.append(sizeof(Value), '\0');
  keys_.resize(rows.size());
  for (size_t row = 0, begin = 0; row < rows.size(); begin = key_ends_[row++])
    keys_[row] = Value::of_padded_text(&key_bytes_[begin], key_ends_[row] - begin);
  return keys_;
}

void Ranking::add(KeyStates& states, const Rows& rows, std::span<const uint32_t> ids) {
  constexpr size_t kAhead = 8;
  auto& groups = static_cast<Groups&>(states);
  const std::span<const Value> first = sort_column(rows, 0);
  for (size_t row = 0; row < rows.size(); ++row) {
    if (row + kAhead < rows.size()) prefetch_all(groups[ids[row + kAhead]]);
    // A row that a decided one beats in its first field does not count, whatever words it has in the others.
    if (order_.by(0) != By::Undecided &&
        !groups[ids[row]].top.admits(order_.prefix_of(first[row]), plan_.limit))
      continue;
    for (size_t i = 0; i < row_.size(); ++i) row_[i] = rows.column(plan_.fields[i])[row];
    groups.change(ids[row], [&](Group& group) { add_row(group); });
  }
}

void Ranking::add_row(Group& group, bool decides) {
  std::string words;
  for (size_t i = 0; i < plan_.sort.size() && !decides; ++i) {
    const Value& value = row_[plan_.sort[i].position];
    if (!value.is_text() || value.as_text().empty() || order_.by(i) != By::Undecided) continue;
    words += static_cast<char>(i);
    append_sort_key(words, value);
  }
  if (!words.empty() && !group.undecided)
    group.undecided = std::make_unique<std::map<std::string, TopRows>>();
  TopRows& top = words.empty() ? group.top : (*group.undecided)[words];
  // Such rows have one word, whatever it comes to rank as.
  const bool begins_with_word = !words.empty() && words.front() == 0;
  const uint64_t prefix = begins_with_word ? 0 : order_.prefix_of(row_[plan_.sort.front().position]);
  if (!top.admits(prefix, plan_.limit)) return;
  packed_.clear();
  for (const Value& value : row_) row_codec::append(packed_, value);
  top.add(prefix, packed_.view(), order_, plan_.limit);
}

void Ranking::unpack_row(std::string_view packed) {
  ByteReader in(packed);
  for (Value& value : row_) value = in.field();
  ByteReader::require(in.empty());
}

Coroutine Ranking::emit(Scope window, const StateTable& keys, Output& out) {
  const Buffer<uint32_t> order = RadixSort().order_of(keys.keys());
  for (std::span<const uint32_t> ids = order; !ids.empty();) {
    ids = ids.subspan(emit_small_groups(window, keys.states<Groups>(), ids, out.stream()));
    if (ids.empty()) break;
    co_await emit_key(window, keys.key(ids.front()), keys.states(), ids.front(), out);
    ids = ids.subspan(1);
  }
}

size_t Ranking::emit_small_groups(Scope window, const Groups& groups, std::span<const uint32_t> ids,
                                  Emitter& stream) {
  constexpr size_t kAhead = 8;
  constexpr size_t kFewRows = 16;
  for (size_t i = 0; i < ids.size(); ++i) {
    if (i + kAhead < ids.size()) prefetch_all(groups[ids[i + kAhead]]);
    const Group& group = groups[ids[i]];
    if (group.undecided || group.top.rows().size() > kFewRows || stream.full()) return i;
    group.top.sort_into(sorted_, order_);
    for (size_t place = 0; place < sorted_.size();) place = emit_rows(window, place, stream);
  }
  return ids.size();
}

Coroutine Ranking::emit_key(Scope window, const Value& /*key*/, const KeyStates& states, uint32_t id,
                            Output& out) {
  const Group& group = static_cast<const Groups&>(states)[id];
  Group decided;
  for (const std::string_view row : group.undecided ? group.rows() : std::vector<std::string_view>()) {
    unpack_row(row);
    add_row(decided, true);
  }
  (group.undecided ? decided : group).top.sort_into(sorted_, order_);
  for (size_t place = 0; place < sorted_.size();) {
    place = emit_rows(window, place, out.stream());
    co_await out.room();
  }
}

size_t Ranking::emit_rows(Scope window, size_t place, Emitter& stream) {
  const std::span<Value> fields = plan_.gathering.window ? put_bounds(window, emitted_) : emitted_;
  do {
    std::string_view packed = sorted_[place++]->packed();
    for (Value& value : fields.first(row_.size())) value = unpack(packed);
    if (plan_.with_rank) fields.back() = Value::of_int(static_cast<int64_t>(place));
    stream.emit(emitted_);
  } while (place < sorted_.size() && !stream.full());
  return place;
}

void Ranking::save(StateWriter& state) {
  for (const std::shared_ptr<UntypedOrder>& order : order_.untyped()) UntypedOrder::save(order.get(), state);
}

void Ranking::restore(StateReader& state) {
  for (const std::shared_ptr<UntypedOrder>& order : order_.untyped())
    UntypedOrder::restore(order.get(), state);
}

// By window and by group, each row behind its sort key.
Summarizer::Position Ranking::restore_version_1(StateReader& state, KeyedStore& store) {
  ByteReader::require(!plan_.gathering.window);
  for (size_t windows = state.length(); windows > 0; --windows) {
    state.integer();
    for (size_t groups = state.length(); groups > 0; --groups) {
      state.bytes();
      for (size_t rows = state.length(); rows > 0; --rows) {
        state.bytes();
        unpack_row(state.bytes());
        if (order_.untyped().front()) order_.untyped().front()->adopt(row_[plan_.sort.front().position]);
        std::string key;
        for (const Value& field : key_fields()) append_sort_key(key, field);
        StateTable& table =
            store.table(plan_.gathering.inherits_windows ? window_of(row_[0], row_[1]) : Scope());
        const uint32_t id = table.intern(Value::of_text(key));
        table.states<Groups>().change(id, [&](Group& group) { add_row(group); });
      }
    }
  }
  return {};
}

}  // namespace storm
