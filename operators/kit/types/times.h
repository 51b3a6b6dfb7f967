#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "operators/kit/types/zone.h"

// Times are milliseconds since 1970. Finer digits are dropped, and a time with no offset is in UTC
// unless a zone is given.

namespace storm {

/// ISO 8601 with or without its separators, also as people vary it (`2026/1/5 9:30 UTC`), or the form
/// that nginx logs (`05/Jan/2026:09:30:00 +0100`).
std::optional<int64_t> parse_time(std::string_view text, const std::optional<Zone>& zone = {});

/// Whether today's time has so many digits in seconds, milliseconds, microseconds or nanoseconds.
constexpr bool has_epoch_length(size_t digits) {
  return digits == 10 || digits == 13 || digits == 16 || digits == 19;
}

/// A count since 1970, with any fraction, in the unit that its length tells.
std::optional<int64_t> parse_epoch_time(std::string_view digits);

/// Whether it begins like `1/2/2026` or `01.02.26`, which countries read differently.
bool has_day_and_month_first(std::string_view text);

/// Whether a count since 1970 is in milliseconds. Not if it has the size of today's time in seconds, or in a
/// unit finer than milliseconds.
constexpr bool is_milliseconds(int64_t number) {
  constexpr int64_t kBillion = 1'000'000'000;
  return (number < kBillion || number >= 10 * kBillion) && number < 10'000 * kBillion &&
         number > -10'000 * kBillion;
}

}  // namespace storm
