#pragma once

#include <string>
#include <string_view>

#include "operators/kit/aggregation/exact_sum.h"

namespace storm {

/// The standard deviation, from exact sums of the numbers and of their squares. So their order plays no part,
/// and no digits cancel where they are large and close together.
class Deviation {
 public:
  void add(const Value& number);
  void merge(const Deviation& other);
  /// Null for fewer than two numbers.
  Value of_sample() const;

  void save(std::string& out) const;
  static Deviation restore(std::string_view bytes);
  size_t extra_bytes() const { return sum_.extra_bytes() + squares_.extra_bytes(); }

 private:
  ExactSum sum_;
  ExactSum squares_;
};

}  // namespace storm
