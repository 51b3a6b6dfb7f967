#include "operators/kit/join/join_keys.h"

#include <algorithm>
#include <cmath>

#include "operators/kit/types/untyped.h"

namespace storm {
namespace {

constexpr int64_t kBound = int64_t{1} << 54;
/// The first byte that append_sort_key gives a number, which keeps numbers in their place among the rest.
constexpr uint64_t kNumberRank = 4;

bool is_short(const Value& value) {
  return value.is_int() && value.as_int() >= -kBound + 1 && value.as_int() < kBound;
}

/// The rank, then the floor of a number, then a bit that says whether its full sort key follows.
std::array<char, 8> number_head(int64_t floor, bool more, Direction direction) {
  const uint64_t word = kNumberRank << 56 | static_cast<uint64_t>(floor + kBound) << 1 | (more ? 1 : 0);
  return std::bit_cast<std::array<char, 8>>(
      __builtin_bswap64(direction == Direction::Ascending ? word : ~word));
}

int64_t bounded_floor(const Value& number) {
  constexpr auto kLimit = static_cast<double>(kBound);
  return std::min(static_cast<int64_t>(std::clamp(std::floor(number.as_number()), -kLimit, kLimit)),
                  kBound - 1);
}

bool is_blank_key(const Value& value) {
  return value.is_null() || (value.is_text() && unpadded(value.as_text()).empty());
}

}  // namespace

void append_join_key(std::string& out, const Value& value, Direction direction) {
  const Value key = as_key(value);
  const bool whole = is_short(key);
  if (key.is_number() && !std::isnan(key.as_number())) {
    const std::array<char, 8> head =
        number_head(whole ? key.as_int() : bounded_floor(key), !whole, direction);
    out.append(head.data(), head.size());
  }
  if (!whole) append_sort_key(out, key, direction);
}

JoinKeys::JoinKeys(const JoinPlan& join, Context& context)
    : join_(join),
      kinds_(context.setup().shared<KeyKinds>(join)),
      context_(context),
      forms_(join.compare.size()),
      seen_(join.sides.size() * join.compare.size()) {
  for (const Comparison& comparison : join.compare)
    comparators_.push_back(comparison.make ? comparison.make(context) : nullptr);
}

std::span<const Value> JoinKeys::of(const Rows& rows, size_t side) {
  for (size_t column = 0; column < forms_.size(); ++column) {
    const std::span<const Value> values = rows.column(join_.sides[side].key[column]);
    forms_[column] = comparators_[column] ? comparators_[column]->of(values) : values;
    if (join_.compare[column].keeps_kinds) note_kinds(rows, side, column);
  }
  keys_.resize(rows.size());
  text_ = {};
  encode(side);
  reject_failures(rows, side);
  return keys_;
}

bool JoinKeys::matches_nothing(size_t row) const {
  return join_.nulls_distinct && std::ranges::any_of(forms_, [&](std::span<const Value> column) {
           return is_blank_key(column[row]);
         });
}

Value JoinKeys::of_saved(std::span<const Value> row, size_t side) {
  for (size_t column = 0; column < forms_.size(); ++column) {
    const std::span<const Value> value = row.subspan(join_.sides[side].key[column], 1);
    forms_[column] = comparators_[column] ? comparators_[column]->of(value) : value;
  }
  text_ = {};
  return encode_row(0, side);
}

void JoinKeys::save(StateWriter& state) const {
  if (context_.task_index() == 0) kinds_->save(state);
}

void JoinKeys::restore(StateReader& state) {
  if (state.saved_by().task == 0) kinds_->restore(state);
}

void JoinKeys::note_kinds(const Rows& rows, size_t side, size_t column) {
  const std::span<const Value> values = rows.column(join_.sides[side].key[column]);
  const auto look_for = [&](bool& seen, auto is_of_kind) {
    const auto found = seen ? values.end() : std::ranges::find_if(values, is_of_kind);
    if (found == values.end()) return;
    seen = true;
    kinds_->note(side, column, *found,
                 context_.place_of(rows.origin(static_cast<size_t>(found - values.begin()))));
  };
  Seen& seen = seen_[side * forms_.size() + column];
  look_for(seen.text, [](const Value& value) { return value.is_text() && !is_blank_key(value); });
  look_for(seen.number, [](const Value& value) { return value.is_number(); });
}

void JoinKeys::encode(size_t side) {
  const std::span<Value> keys = keys_;
  const Value* only = forms_.size() == 1 ? forms_.front().data() : nullptr;
  const Direction direction = only != nullptr ? join_.compare.front().direction : Direction::Ascending;
  for (size_t row = 0; row < keys.size(); ++row) {
    if (only != nullptr && is_short(only[row])) {
      const std::array<char, 8> head = number_head(only[row].as_int(), false, direction);
      keys[row] = Value::of_text({head.data(), head.size()});
    } else {
      keys[row] = encode_row(row, side);
    }
  }
}

Value JoinKeys::encode_row(size_t row, size_t side) {
  key_.clear();
  bool has_blank = false;
  for (size_t column = 0; column < forms_.size(); ++column) {
    append_join_key(key_, forms_[column][row], join_.compare[column].direction);
    has_blank = has_blank || is_blank_key(forms_[column][row]);
  }
  // Such a key is shared only with rows of its own side.
  if (has_blank && join_.nulls_distinct) key_ += static_cast<char>(side);
  return text_.keep(key_);
}

void JoinKeys::reject_failures(const Rows& rows, size_t side) {
  const bool seen_by_earlier_side =
      std::ranges::any_of(std::span(join_.sides).first(side), [&](const JoinSide& earlier) {
        return earlier.input == join_.sides[side].input && earlier.key == join_.sides[side].key;
      });
  for (const std::unique_ptr<Comparator>& comparator : comparators_) {
    if (!comparator) continue;
    for (const auto& [row, cause] : comparator->failures()) {
      if (std::exchange(keys_[row], Value()).is_null() || seen_by_earlier_side) continue;
      context_.reject({rows.origin(row), rows.record(row), cause});
    }
  }
}

}  // namespace storm
