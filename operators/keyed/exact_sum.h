#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/data/value.h"

namespace storm {

/// Adds ints and decimal text without rounding, so the order plays no part. Floats are added as floats.
class ExactSum {
 public:
  /// A number, or text that number_in accepts.
  void add(const Value& value);
  void merge(const ExactSum& other);

  uint64_t terms() const { return terms_; }
  /// An int if every term was one, else the nearest float. Nothing if that int does not fit in 64 bits.
  std::optional<Value> total() const;
  double nearest_float() const;

  void save(std::string& out) const;
  static ExactSum restore(std::string_view bytes);
  size_t extra_bytes() const { return decimals_.capacity() * sizeof(Decimal); }

 private:
  struct Decimal {
    __int128_t digits;
    int64_t exponent;
  };

  void add_decimal_text(std::string_view text);
  void add_decimal(__int128_t digits, int64_t exponent);
  std::string exact_text() const;

  __int128_t whole_ = 0;
  long double floats_ = 0;
  /// One for each power of ten that has been met.
  std::vector<Decimal> decimals_;
  uint64_t terms_ = 0;
  bool all_ints_ = true;
};

}  // namespace storm
