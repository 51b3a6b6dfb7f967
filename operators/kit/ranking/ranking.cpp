#include "operators/kit/ranking/ranking.h"

#include <algorithm>
#include <numeric>

#include "operators/kit/types/untyped.h"
#include "operators/kit/windows/panes.h"

namespace storm {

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
  std::vector<std::string_view> all = top.rows();
  if (!undecided) return all;
  for (const auto& [words, more] : *undecided) std::ranges::copy(more.rows(), std::back_inserter(all));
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
      row_(plan.fields.size()),
      emitted_((plan.gathering.window ? kWindowFields : 0) + row_.size() + (plan.with_rank ? 1 : 0)) {
  for (const auto& [position, direction] : plan.sort) {
    const FieldRef& field = plan.fields[position];
    orders_.push_back(may_hold_untyped_text(field.type) ? shared_order(field.name, context) : nullptr);
  }
}

std::unique_ptr<KeyStates> Ranking::make_states() {
  return std::make_unique<Groups>(*this);
}

Rows Ranking::prepare(const Rows& rows) {
  for (size_t i = 0; i < orders_.size(); ++i) {
    if (!orders_[i]) continue;
    orders_[i]->survey(rows.column(plan_.fields[plan_.sort[i].position]),
                       [&](size_t row) { return context_.place_of(rows.origin(row)); });
  }
  return rows;
}

size_t Ranking::count_sound(const Rows& rows) const {
  size_t count = rows.size();
  for (size_t i = 0; i < orders_.size(); ++i) {
    if (!orders_[i] || orders_[i]->by() != By::Number) continue;
    const std::span<const Value> values = rows.column(plan_.fields[plan_.sort[i].position]).first(count);
    const auto is_word = [](const Value& value) { return !value.is_number() && !as_number(value); };
    count = static_cast<size_t>(std::ranges::find_if(values, is_word) - values.begin());
  }
  return count;
}

void Ranking::reject(const Rows& row) {
  for (size_t i = 0; i < orders_.size(); ++i) {
    const auto cause = orders_[i]
                           ? orders_[i]->objection(row.column(plan_.fields[plan_.sort[i].position]).front())
                           : std::nullopt;
    if (cause) return context_.reject({row.origin(0), row.record(0), *cause});
  }
}

std::span<const Value> Ranking::keys_of(const Rows& rows) {
  keys_.resize(rows.size());
  key_text_ = {};
  for (size_t row = 0; row < rows.size(); ++row) {
    packed_.clear();
    for (const FieldRef& field : plan_.by) append_sort_key(packed_, rows.column(field)[row]);
    keys_[row] = key_text_.keep(packed_);
  }
  return keys_;
}

void Ranking::add(KeyStates& states, const Rows& rows, std::span<const uint32_t> ids) {
  for (size_t row = 0; row < rows.size(); ++row) {
    for (size_t i = 0; i < row_.size(); ++i) row_[i] = rows.column(plan_.fields[i])[row];
    static_cast<Groups&>(states).change(ids[row], [&](Group& group) { add_row(group); });
  }
}

void Ranking::add_row(Group& group, bool decides) {
  rank_.clear();
  rest_.clear();
  for (size_t i = 0; i < orders_.size(); ++i) {
    const auto [position, direction] = plan_.sort[i];
    const Value& value = row_[position];
    const By by = orders_[i]                                   ? orders_[i]->by()
                  : holds_numbers(plan_.fields[position].type) ? By::Number
                                                               : By::Text;
    const bool is_empty = value.is_text() && value.as_text().empty();
    const Value ranked = is_empty ? Value() : by == By::Text ? value : as_number(value).value_or(Value());
    if (by == By::Undecided && value.is_text() && !is_empty && !decides) {
      rest_ += static_cast<char>(i);
      append_sort_key(rest_, value);
    }
    // Nulls come last in either direction.
    rank_ += ranked.is_null() ? '\2' : '\1';
    if (!ranked.is_null())
      (by == By::Text ? append_sort_key : append_number_sort_key)(rank_, ranked, direction);
  }
  if (!rest_.empty() && !group.undecided)
    group.undecided = std::make_unique<std::map<std::string, TopRows>>();
  TopRows& top = rest_.empty() ? group.top : (*group.undecided)[rest_];
  if (!top.admits(rank_, plan_.limit)) return;

  rest_.clear();
  packed_.clear();
  for (size_t i = 0; i < row_.size(); ++i) {
    if (std::ranges::count(plan_.sort, i, &RankingPlan::SortField::position) == 0)
      append_sort_key(rest_, row_[i]);
    pack(packed_, row_[i]);
  }
  for (const auto& [position, direction] : plan_.sort) append_sort_key(rest_, row_[position]);
  top.add(rank_, rest_, packed_, plan_.limit);
}

void Ranking::unpack_row(std::string_view packed) {
  ByteReader in(packed);
  for (Value& value : row_) value = in.field();
  ByteReader::require(in.empty());
}

Coroutine Ranking::emit(Scope window, const StateTable& keys, Output& out) {
  std::vector<uint32_t> ids(keys.size());
  std::iota(ids.begin(), ids.end(), 0);
  std::ranges::sort(ids, {}, [&](uint32_t id) { return keys.key(id).as_text(); });
  for (const uint32_t id : ids) co_await emit_key(window, keys.key(id), keys.states(), id, out);
}

Coroutine Ranking::emit_key(Scope window, const Value& /*key*/, const KeyStates& states, uint32_t id,
                            Output& out) {
  const Group& group = static_cast<const Groups&>(states)[id];
  Group decided;
  for (const std::string_view row : group.undecided ? group.rows() : std::vector<std::string_view>()) {
    unpack_row(row);
    add_row(decided, true);
  }
  const std::vector<std::string_view> rows = (group.undecided ? decided : group).top.sorted_rows();
  for (size_t place = 0; place < rows.size(); ++place) {
    const std::span<Value> fields = plan_.gathering.window ? put_bounds(window, emitted_) : emitted_;
    std::string_view packed = rows[place];
    for (Value& value : fields.first(row_.size())) value = unpack(packed);
    if (plan_.with_rank) fields.back() = Value::of_int(static_cast<int64_t>(place) + 1);
    out.stream().emit(emitted_);
    if (out.full()) co_await out.room();
  }
}

void Ranking::save(StateWriter& state) {
  for (const std::shared_ptr<UntypedOrder>& order : orders_) UntypedOrder::save(order.get(), state);
}

void Ranking::restore(StateReader& state) {
  for (const std::shared_ptr<UntypedOrder>& order : orders_) UntypedOrder::restore(order.get(), state);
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
        if (orders_.front()) orders_.front()->adopt(row_[plan_.sort.front().position]);
        std::string key;
        for (const FieldRef& field : plan_.by)
          append_sort_key(key,
                          row_[static_cast<size_t>(std::ranges::find(plan_.fields, field.name, &Field::name) -
                                                   plan_.fields.begin())]);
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
