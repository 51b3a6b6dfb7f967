#include "operators/kit/types/times.h"

#include <cctz/civil_time.h>

#include <algorithm>

#include "engine/base/text.h"
#include "operators/kit/types/time_cursor.h"

namespace storm {
namespace {

constexpr cctz::civil_second kEpoch(1970, 1, 1);

cctz::civil_day real_day(TimeCursor& at, int year, int month, int day) {
  const cctz::civil_day normalized(year, month, day);
  at.require(normalized.month() == month && normalized.day() == day);
  return normalized;
}

cctz::civil_day iso_day(TimeCursor& at) {
  const int year = at.number(4, 4);
  const char separator = at.take_any("-/.");
  const int least_digits = separator == 0 ? 2 : 1;
  const int month = at.number(least_digits, 2);
  at.require(separator == 0 || at.take(separator));
  return real_day(at, year, month, at.number(least_digits, 2));
}

cctz::civil_day nginx_day(TimeCursor& at) {
  constexpr std::string_view kMonths = "janfebmaraprmayjunjulaugsepoctnovdec";
  const int day = at.number(2, 2);
  at.require(at.take('/'));
  size_t month = 0;
  while (month < 12 && !at.take(kMonths.substr(3 * month, 3))) ++month;
  at.require(at.take('/'));
  return real_day(at, at.number(4, 4), static_cast<int>(month) + 1, day);
}

/// A leap second is read as the second after it, and 24:00 as the end of the day.
int time_of_day_ms(TimeCursor& at) {
  const int hour = at.number(1, 2);
  const bool colons = at.take(':');
  const int minute = colons || at.at_digit() ? at.number(2, 2) : 0;
  const bool has_second = colons ? at.take(':') : at.at_digit();
  const int second = has_second ? at.number(2, 2) : 0;
  const int ms = has_second && at.take_any(".,") != 0 ? at.fraction_ms() : 0;
  at.require(minute < 60 && second <= 60 && (hour < 24 || (hour == 24 && minute + second + ms == 0)));
  return ((hour * 60 + minute) * 60 + second) * 1000 + ms;
}

std::optional<int> offset_minutes(TimeCursor& at) {
  at.take(' ');
  if (at.take_any("Zz") != 0) return 0;
  return at.take("utc") || at.take("gmt") ? at.offset_minutes().value_or(0) : at.offset_minutes();
}

}  // namespace

std::optional<int64_t> parse_time(std::string_view text, const std::optional<Zone>& zone) {
  TimeCursor at(text);
  const bool is_nginx = text.size() > 2 && text[2] == '/';
  const cctz::civil_second midnight = is_nginx ? nginx_day(at) : iso_day(at);
  int64_t ms = (midnight - kEpoch) * 1000;
  std::optional<int> offset;
  if (at.take_any(is_nginx ? ": " : "Tt ") != 0) {
    ms += time_of_day_ms(at);
    offset = offset_minutes(at);
  }
  if (!at.sound() || !at.ended()) return std::nullopt;
  return zone && !offset ? zone->time_of(ms) : ms - offset.value_or(0) * 60'000;
}

std::optional<int64_t> parse_epoch_time(std::string_view digits) {
  constexpr size_t kOfSeconds = 10;
  constexpr size_t kOfMilliseconds = 13;
  const std::string_view whole = digits.substr(0, digits.find('.'));
  if (!has_epoch_length(whole.size()) || !std::ranges::all_of(whole, is_digit)) return std::nullopt;
  TimeCursor fraction(digits.substr(whole.size()));
  const int fraction_ms = fraction.take('.') ? fraction.fraction_ms() : 0;
  if (!fraction.sound() || !fraction.ended()) return std::nullopt;
  int64_t time = 0;
  for (const char digit : whole.substr(0, kOfMilliseconds)) time = time * 10 + (digit - '0');
  return whole.size() == kOfSeconds ? time * 1000 + fraction_ms : time;
}

bool has_day_and_month_first(std::string_view text) {
  TimeCursor at(text);
  at.number(1, 2);
  const char separator = at.take_any("/.-");
  at.number(1, 2);
  at.require(separator != 0 && at.take(separator));
  at.number(2, 4);
  return at.sound();
}

}  // namespace storm
