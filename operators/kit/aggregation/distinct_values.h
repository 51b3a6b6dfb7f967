#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "operators/kit/aggregation/word_set.h"
#include "operators/kit/state/key_table.h"

namespace storm {

/// Counts the values that differ as keys do, so `007` and `7` are two.
class DistinctValues {
 public:
  void add(const Value& value) {
    if (const uint64_t word = word_of(value)) return words_.insert(word);
    add_other(value);
  }
  [[gnu::always_inline]] void prefetch(const Value& value) const { words_.prefetch(word_of(value)); }
  void merge(const DistinctValues& other);
  size_t count() const;

  void save(std::string& out) const;
  static DistinctValues restore(std::string_view bytes);
  size_t extra_bytes() const { return words_.slots().size_bytes() + (others_ ? others_->bytes : 0); }

 private:
  friend class SlidingDistinctValues;

  struct Others {
    /// The first few keys, packed. Most groups have no more, and a table would be many times their size.
    std::string few;
    /// All of them, once there are more.
    std::unique_ptr<KeyTable> many;
    size_t count = 0;
    size_t bytes = 0;
    /// Numbers from a checkpoint that did not keep their spelling. Each is taken for any text that spells it.
    std::vector<Value> unspelt;

    void add(const Value& value);
    void for_each(const std::function<void(const Value&)>& visit) const;
  };

  /// An odd number for an int of 63 bits, an even one for text of up to 7 bytes, and else 0.
  static uint64_t word_of(const Value& value) {
    const uint64_t bits = value.low_bits();
    if (value.is_int()) return (bits ^ bits << 1) >> 63 == 0 ? bits << 1 | 1 : 0;
    return value.is_inline_text() && value.as_text().size() < 8
               ? bits << 8 | (value.as_text().size() + 1) << 1
               : 0;
  }

  void add_other(const Value& value);
  Others& others();
  /// As keys.
  void for_each(const std::function<void(const Value&)>& visit) const;
  std::span<const Value> unspelt() const { return others_ ? others_->unspelt : std::span<const Value>(); }

  WordSet words_;
  std::unique_ptr<Others> others_;
};

/// Counts those of some panes.
class SlidingDistinctValues {
 public:
  void merge(const DistinctValues& pane);
  /// Undoes the earliest merge, which was of this one.
  void retract(const DistinctValues& pane);
  size_t count() const;
  size_t extra_bytes() const { return bytes_; }

 private:
  static constexpr size_t kNodeBytes = 72;

  /// Packed, each with the number of panes that have it.
  std::unordered_map<std::string, uint32_t> seen_;
  std::vector<Value> unspelt_;
  size_t bytes_ = 0;
};

}  // namespace storm
