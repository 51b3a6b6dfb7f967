#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "engine/tuple/value.h"

namespace storm {

/// The keys of generated tuples. Each follows from the seed and the tuple's number alone, so it is the
/// same at any parallelism and on any machine.
class KeyDistribution {
 public:
  using HotKeys = std::vector<std::pair<std::string, double>>;

  /// Each hot key takes its share. The rest goes to `k0`, `k1`, …, where key i has the weight
  /// 1 / (i + 1)^zipf.
  KeyDistribution(uint64_t keys, double zipf, HotKeys hot, uint64_t seed, std::string_view stream_name);

  /// Long text refers to this object.
  Value key_of(uint64_t tuple) const;

 private:
  uint64_t keys_;
  HotKeys hot_;
  uint64_t seed_;
  /// The running sum of the weights; empty if they are all equal.
  std::vector<double> cumulative_;
};

}  // namespace storm
