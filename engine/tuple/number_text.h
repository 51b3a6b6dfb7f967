#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace storm {

/// The room that these need. They give the end of the text, and may have written behind it.
constexpr size_t kNumberTextBytes = 32;

/// A byte for each digit of a number below 10^8, the first one lowest.
constexpr uint64_t eight_digits(uint64_t number) {
  // It is halved thrice, all parts at once; the multiplications divide by 100 and by 10.
  number = number / 10'000 | number % 10'000 << 32;
  uint64_t high = number * 10'486 >> 20 & 0x0000'007F'0000'007F;
  number = high | (number - high * 100) << 16;
  high = number * 103 >> 10 & 0x000F'000F'000F'000F;
  return high | (number - high * 10) << 8;
}

inline char* write_digits(char* out, uint64_t digits, size_t count) {
  digits |= 0x3030'3030'3030'3030;
  std::memcpy(out, &digits, sizeof digits);
  return out + count;
}

inline char* write_int(char* out, int64_t number) {
  constexpr uint64_t kGroup = 100'000'000;
  *out = '-';
  out += number < 0 ? 1 : 0;
  const uint64_t size = number < 0 ? 0 - static_cast<uint64_t>(number) : static_cast<uint64_t>(number);
  const uint64_t first = eight_digits(size < kGroup            ? size
                                      : size < kGroup * kGroup ? size / kGroup
                                                               : size / (kGroup * kGroup));
  const auto zeros = static_cast<size_t>(std::countr_zero(first | uint64_t{1} << 56)) / 8;
  out = write_digits(out, first >> 8 * zeros, 8 - zeros);
  if (size >= kGroup * kGroup) out = write_digits(out, eight_digits(size / kGroup % kGroup), 8);
  return size >= kGroup ? write_digits(out, eight_digits(size % kGroup), 8) : out;
}

/// In its shortest exact form, which never looks like an int.
char* write_float(char* out, double number);

}  // namespace storm
