#include "operators/kit/join/key_products.h"

namespace storm {

KeyProducts::KeyProducts(const JoinPlan& join, size_t extra_values, SpillStore& store)
    : others_(join.sides.size() - 1) {
  for (const JoinSide& side : join.sides)
    row_codec::write_nulls(side.schema.size() + extra_values, nulls_.emplace_back(store));
  first_null_.start(nulls_.front());
}

void KeyProducts::open(KeyGroups& groups) {
  groups.gather();
  for (size_t side = 1; side < nulls_.size(); ++side)
    others_[side - 1].start(groups.has(side) ? groups.rows_of(side) : nulls_[side]);
  in_key_ = true;
  if (!least_width_) return;
  uint64_t width = 1;
  for (size_t side = 1; side < nulls_.size() && width < *least_width_; ++side)
    width *= groups.has(side) ? groups.rows_of(side).size() : 1;
  at_wide_key_ = width >= *least_width_;
}

void KeyProducts::pop_first_row(KeyGroups& groups) {
  if (groups.has(0)) groups.pop_first_row();
  in_key_ = groups.has(0);
  at_wide_key_ = at_wide_key_ && in_key_;
}

bool KeyProducts::fill(KeyGroups& groups, JoinedRows& joined, size_t batch_rows,
                       std::vector<size_t>* key_starts) {
  constexpr size_t kStepsBetweenPauses = 1 << 16;
  for (size_t step = 0; step < kStepsBetweenPauses; ++step) {
    if (!in_key_) {
      if (joined.is_full(batch_rows)) return true;
      if (!groups.next_key()) return false;
      if (groups.lacks_required()) {
        groups.skip();
        continue;
      }
      open(groups);
      if (at_wide_key_) return true;
      if (key_starts != nullptr) key_starts->push_back(joined.size());
    }
    if (!joined.add_product(first_row(groups), std::span(others_), batch_rows)) return true;
    pop_first_row(groups);
  }
  return true;
}

}  // namespace storm
