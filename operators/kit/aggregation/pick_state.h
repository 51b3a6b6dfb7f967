#pragma once

#include <string>
#include <string_view>

#include "operators/kit/aggregation/aggregators.h"

namespace storm::aggregators {

/// The State of `min_by` and `max_by`: the best of the lists [key, value] whose key is not blank. Of equal
/// keys, the lesser or the greater value wins.
class PickState {
 public:
  void add(const Value& pair, const Computation& computation);
  void merge(const PickState& other, const Computation& computation);
  void restore(std::string_view bytes, const Computation& computation);
  Value result(const Computation& computation) const;
  void save(std::string& out) const { out = best_; }
  size_t extra_bytes() const { return best_.size(); }

 private:
  /// Packed, or empty.
  std::string best_;
};

}  // namespace storm::aggregators
