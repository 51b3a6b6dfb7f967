#include "engine/base/units.h"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>
#include <span>

#include "engine/base/text.h"

namespace storm {
namespace {

struct Unit {
  std::string_view name;
  int64_t factor;
};

constexpr int64_t kSecond = 1'000'000'000;
constexpr int64_t kDay = 86'400 * kSecond;
constexpr auto kTimeUnits = std::to_array<Unit>({{"d", kDay},
                                                 {"h", 3600 * kSecond},
                                                 {"m", 60 * kSecond},
                                                 {"s", kSecond},
                                                 {"ms", 1'000'000},
                                                 {"us", 1000},
                                                 {"ns", 1}});
constexpr auto kSizeUnits = std::to_array<Unit>(
    {{"TiB", int64_t{1} << 40}, {"GiB", 1 << 30}, {"MiB", 1 << 20}, {"KiB", 1 << 10}, {"B", 1}});

std::optional<int64_t> parse_quantity(std::string_view text, std::span<const Unit> units, int64_t most) {
  const size_t digits = text.find_first_not_of("0123456789.");
  if (digits == std::string_view::npos) return std::nullopt;
  const std::string_view figure = text.substr(0, digits);
  // It holds every whole number of 64 bits exactly.
  long double number = 0;
  const std::from_chars_result read = std::from_chars(figure.begin(), figure.end(), number);
  for (const Unit& unit : units) {
    if (read.ec != std::errc() || read.ptr != figure.end() || trim(text.substr(digits)) != unit.name)
      continue;
    if (number * unit.factor > most) break;
    return std::llround(number * unit.factor);
  }
  return std::nullopt;
}

std::string format_quantity(int64_t amount, std::span<const Unit> units) {
  while (amount % units.front().factor != 0) units = units.subspan(1);
  return fmt::format("{}{}", amount / units.front().factor, units.front().name);
}

}  // namespace

std::optional<Duration> parse_duration(std::string_view text) {
  const auto nanoseconds = parse_quantity(text, kTimeUnits, kLongestDuration.count());
  return nanoseconds ? std::optional(Duration(*nanoseconds)) : std::nullopt;
}

std::optional<size_t> parse_size(std::string_view text) {
  const auto bytes = parse_quantity(text, kSizeUnits, int64_t{1} << 60);
  return bytes ? std::optional(static_cast<size_t>(*bytes)) : std::nullopt;
}

std::string format_duration(Duration duration) {
  return duration == Duration::zero() ? "0s" : format_quantity(duration.count(), kTimeUnits);
}

std::string format_size(size_t bytes) {
  return bytes == 0 ? "0B" : format_quantity(static_cast<int64_t>(bytes), kSizeUnits);
}

std::string format_time(int64_t milliseconds, std::optional<int> offset) {
  using namespace std::chrono;
  constexpr int64_t kYear0 = -62'167'219'200'000;
  constexpr int64_t kYear10000 = 253'402'300'800'000;
  if (milliseconds < kYear0 || milliseconds >= kYear10000) return std::to_string(milliseconds);
  // ISO 8601 has no seconds in an offset.
  const int ahead = offset.value_or(0) / 60;
  const sys_time<std::chrono::milliseconds> time{std::chrono::milliseconds(milliseconds) + minutes(ahead)};
  const year_month_day date(floor<days>(time));
  const hh_mm_ss clock(time - floor<days>(time));
  const auto fraction = clock.subseconds().count();
  const std::string zone =
      offset ? fmt::format("{}{:02}:{:02}", ahead < 0 ? '-' : '+', std::abs(ahead) / 60, std::abs(ahead) % 60)
             : "Z";
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}{}", int{date.year()}, unsigned{date.month()},
                     unsigned{date.day()}, clock.hours().count(), clock.minutes().count(),
                     clock.seconds().count(), fraction == 0 ? "" : fmt::format(".{:03}", fraction), zone);
}

}  // namespace storm
