#include "engine/tuple/number_text.h"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>
#include <string_view>

namespace storm {

char* write_float(char* out, double number) {
  constexpr int64_t kMillion = 1'000'000;
  // No two decimals of up to 15 digits give the same float, so one that gives this one is its shortest.
  if (const double size = std::abs(number); size >= 1e-3 && size < 1e9) {
    const int64_t millionths = (static_cast<int64_t>(size * 2 * kMillion) + 1) / 2;
    if (static_cast<double>(millionths) / kMillion == size) {
      if (number < 0) *out++ = '-';
      out = write_int(out, millionths / kMillion);
      *out++ = '.';
      const uint64_t places = eight_digits(static_cast<uint64_t>(millionths % kMillion * 100));
      return write_digits(out, places, 8 - static_cast<size_t>(std::countl_zero(places | 1)) / 8);
    }
  }
  using namespace std::string_view_literals;
  if (std::isnan(number)) return std::ranges::copy("nan"sv, out).out;
  char* end = fmt::format_to(out, FMT_COMPILE("{}"), number);
  const bool looks_whole = std::none_of(out, end, [](char c) { return c == '.' || c > '9'; });
  return looks_whole ? std::ranges::copy(".0"sv, end).out : end;
}

}  // namespace storm
