#pragma once

#include <compare>
#include <memory>
#include <span>
#include <vector>

#include "engine/api/rows.h"
#include "engine/tuple/encoding.h"
#include "operators/kit/state/untyped_order.h"

namespace storm {

struct RankedField {
  size_t position;
  Direction direction;
};

/// The order of a ranker's rows: by their rank, with nulls last in either direction, and then by the rest.
class RankOrder {
 public:
  /// For constructors. The spans must outlive it.
  RankOrder(std::span<const FieldRef> fields, std::span<const RankedField> sort, Context& context);

  /// By sort field. Null if its type says how it is ordered.
  std::span<const std::shared_ptr<UntypedOrder>> untyped() const { return untyped_; }
  UntypedOrder::By by(size_t sort_field) const {
    if (untyped_[sort_field]) return untyped_[sort_field]->by();
    return holds_numbers(fields_[sort_[sort_field].position].type) ? UntypedOrder::By::Number
                                                                   : UntypedOrder::By::Text;
  }

  /// Of a row's first sort field. A row with a lesser one ranks first.
  uint64_t prefix_of(const Value& value) const;
  /// Of packed rows.
  std::weak_ordering compare_ranks(std::string_view left, std::string_view right);
  std::weak_ordering compare_rows(std::string_view left, std::string_view right);

 private:
  void unpack_through(size_t position);

  std::span<const FieldRef> fields_;
  std::span<const RankedField> sort_;
  std::vector<std::shared_ptr<UntypedOrder>> untyped_;
  /// The positions of the other fields, and then of the sort fields.
  std::vector<size_t> tie_breakers_;
  /// Of the rows being compared: their first `unpacked_` fields, and the rest.
  std::vector<Value> left_;
  std::vector<Value> right_;
  size_t unpacked_ = 0;
  std::string_view left_rest_;
  std::string_view right_rest_;
};

}  // namespace storm
