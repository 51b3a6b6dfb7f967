#include "operators/kit/ranking/rank_order.h"

#include <algorithm>
#include <cmath>

#include "operators/kit/types/untyped.h"

namespace storm {
namespace {

using By = UntypedOrder::By;

Value ranked_as(const Value& value, By by) {
  if (value.is_int()) return value;
  if (by != By::Text) return as_number(value).value_or(Value());
  return value.is_text() && value.as_text().empty() ? Value() : value;
}

uint64_t bits_in_order(double number) {
  if (std::isnan(number)) return UINT64_MAX;
  const auto bits = std::bit_cast<uint64_t>(number + 0.0);  // The sum turns -0 into 0.
  return number < 0 ? ~bits : bits | uint64_t{1} << 63;
}

/// It never falls where `compare` rises.
uint64_t prefix_in_order(const Value& value) {
  constexpr int kKindShift = 62;
  if (value.is_number()) return uint64_t{1} << kKindShift | bits_in_order(value.as_number()) >> 2;
  if (!value.is_text()) return value.is_nested() ? uint64_t{3} << kKindShift : 0;
  uint64_t word = 0;
  value.as_text().copy(reinterpret_cast<char*>(&word), sizeof word);
  return uint64_t{2} << kKindShift | __builtin_bswap64(word) >> 2;
}

}  // namespace

RankOrder::RankOrder(std::span<const FieldRef> fields, std::span<const RankedField> sort, Context& context)
    : fields_(fields), sort_(sort), left_(fields.size()), right_(fields.size()) {
  for (size_t position = 0; position < fields.size(); ++position) {
    if (std::ranges::count(sort, position, &RankedField::position) == 0) tie_breakers_.push_back(position);
  }
  for (const auto& [position, direction] : sort) {
    const FieldRef& field = fields[position];
    untyped_.push_back(may_hold_untyped_text(field.type) ? shared_order(field.name, context) : nullptr);
    tie_breakers_.push_back(position);
  }
}

uint64_t RankOrder::prefix_of(const Value& value) const {
  const By order = by(0);
  Value ranked = ranked_as(value, order);
  // A number too long for an int has stayed text.
  if (order != By::Text && ranked.is_text()) ranked = parse_number(ranked.as_text()).value_or(Value());
  if (ranked.is_null()) return UINT64_MAX;
  const uint64_t prefix = prefix_in_order(ranked);
  return sort_.front().direction == Direction::Ascending ? prefix : ~prefix;
}

void RankOrder::unpack_through(size_t position) {
  for (; unpacked_ <= position; ++unpacked_) {
    left_[unpacked_] = unpack(left_rest_);
    right_[unpacked_] = unpack(right_rest_);
  }
}

std::weak_ordering RankOrder::compare_ranks(std::string_view left, std::string_view right) {
  left_rest_ = left;
  right_rest_ = right;
  unpacked_ = 0;
  for (size_t i = 0; i < sort_.size(); ++i) {
    const auto [position, direction] = sort_[i];
    unpack_through(position);
    const By order = by(i);
    const Value one = ranked_as(left_[position], order);
    const Value other = ranked_as(right_[position], order);
    if (one.is_null() != other.is_null()) return one.is_null() <=> other.is_null();
    const std::weak_ordering rising = order == By::Text ? compare(one, other) : compare_numbers(one, other);
    if (std::is_neq(rising)) return direction == Direction::Ascending ? rising : 0 <=> rising;
  }
  return std::weak_ordering::equivalent;
}

std::weak_ordering RankOrder::compare_rows(std::string_view left, std::string_view right) {
  std::weak_ordering order = compare_ranks(left, right);
  for (auto position = tie_breakers_.begin(); std::is_eq(order) && position != tie_breakers_.end();
       ++position) {
    unpack_through(*position);
    order = compare(left_[*position], right_[*position]);
  }
  return std::is_neq(order) ? order : left <=> right;
}

}  // namespace storm
