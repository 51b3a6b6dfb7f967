#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/tuple/value.h"

namespace storm {

/// Adds numbers without rounding, so the order plays no part. A float counts as the decimal that it prints
/// as.
class ExactSum {
 public:
  /// A number, or text that spells one.
  void add(const Value& value);
  void merge(const ExactSum& other);
  /// It counts as no term.
  void add_product(const ExactSum& one, const ExactSum& other);

  uint64_t terms() const { return terms_; }
  /// An int if every term was one, else the nearest float. Nothing if that int does not fit in 64 bits.
  std::optional<Value> total() const;
  double nearest() const { return divided_by(1); }
  /// Of at least one term.
  double mean() const { return divided_by(terms_); }

  void save(std::string& out) const;
  static ExactSum restore(std::string_view bytes);
  size_t extra_bytes() const { return decimals_.capacity() * sizeof(Decimal); }

 private:
  struct Decimal {
    __int128_t digits;
    int64_t exponent;
  };

  void add_float(double number);
  void add_decimal_text(std::string_view text);
  void add_decimal(__int128_t digits, int64_t exponent);
  /// Calls `visit(digits, exponent)` for parts of it with up to 18 digits.
  template <typename Visit>
  void for_each_piece(Visit visit) const;
  std::string exact_text() const;
  /// The sum as digits that a float holds exactly and an exponent from -18 to 0, if it can be had cheaply.
  std::optional<Decimal> short_form() const;
  double divided_by(uint64_t divisor) const;

  __int128_t whole_ = 0;
  /// The sum of the terms that are not finite.
  double infinite_ = 0;
  /// One for each power of ten that has been met.
  std::vector<Decimal> decimals_;
  uint64_t terms_ = 0;
  bool all_ints_ = true;
};

}  // namespace storm
