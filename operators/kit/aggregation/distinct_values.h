#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/tuple/value.h"

namespace storm {

/// Counts the values that differ as keys do, so `007` and `7` are two.
class DistinctValues {
 public:
  void add(const Value& value);
  void merge(const DistinctValues& other);
  /// Undoes the earliest merge, which was of this one.
  void retract(const DistinctValues& other);
  size_t count() const;

  void save(std::string& out) const;
  static DistinctValues restore(std::string_view bytes);
  size_t extra_bytes() const { return bytes_; }

 private:
  static constexpr size_t kNodeBytes = 72;

  void insert(const std::string& packed);

  /// Packed, each with how often it has been merged.
  std::unordered_map<std::string, uint32_t> seen_;
  /// Numbers from a checkpoint that did not keep their spelling. Each is taken for any text that spells it.
  std::vector<Value> unspelt_;
  size_t bytes_ = 0;
};

}  // namespace storm
