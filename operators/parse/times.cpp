#include "operators/parse/times.h"

#include <cctz/civil_time.h>
#include <cctz/time_zone.h>

#include <cmath>

#include "engine/data/text.h"

namespace storm {
namespace {

constexpr cctz::civil_second kEpoch(1970, 1, 1);
constexpr int kFirstYear = 1000;

/// Takes text apart from the front. After a part was not there, it is no longer `sound`.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  bool sound() const { return sound_; }
  bool ended() const { return rest_.empty(); }
  bool at_digit() const { return !ended() && is_digit(rest_.front()); }
  void require(bool condition) { sound_ = sound_ && condition; }

  /// The next character if it is one of these, else 0.
  char take_any(std::string_view choices) {
    for (const char choice : choices) {
      if (!rest_.starts_with(choice)) continue;
      rest_.remove_prefix(1);
      return choice;
    }
    return 0;
  }
  bool take(char c) { return take_any({&c, 1}) != 0; }

  /// `word` is in lower case, and the text in any.
  bool take(std::string_view word) {
    if (rest_.size() < word.size()) return false;
    for (size_t i = 0; i < word.size(); ++i) {
      if (ascii_lower(rest_[i]) != word[i]) return false;
    }
    rest_.remove_prefix(word.size());
    return true;
  }

  int number(int least_digits, int most_digits) {
    int value = 0;
    int digits = 0;
    for (; digits < most_digits && at_digit(); ++digits, rest_.remove_prefix(1)) {
      value = value * 10 + (rest_.front() - '0');
    }
    require(digits >= least_digits);
    return value;
  }

 private:
  std::string_view rest_;
  bool sound_ = true;
};

cctz::civil_day real_day(Cursor& at, int year, int month, int day) {
  const cctz::civil_day normalized(year, month, day);
  at.require(normalized.month() == month && normalized.day() == day);
  return normalized;
}

cctz::civil_day iso_day(Cursor& at) {
  const int year = at.number(4, 4);
  const char separator = at.take_any("-/.");
  const int least_digits = separator == 0 ? 2 : 1;
  const int month = at.number(least_digits, 2);
  at.require(separator == 0 || at.take(separator));
  return real_day(at, year, month, at.number(least_digits, 2));
}

cctz::civil_day nginx_day(Cursor& at) {
  constexpr std::string_view kMonths = "janfebmaraprmayjunjulaugsepoctnovdec";
  const int day = at.number(2, 2);
  at.require(at.take('/'));
  size_t month = 0;
  while (month < 12 && !at.take(kMonths.substr(3 * month, 3))) ++month;
  at.require(at.take('/'));
  return real_day(at, at.number(4, 4), static_cast<int>(month) + 1, day);
}

int fraction_ms(Cursor& at) {
  at.require(at.at_digit());
  int ms = 0;
  for (int worth = 100; at.at_digit(); worth /= 10) ms += worth * at.number(1, 1);
  return ms;
}

/// A leap second is read as the second after it, and 24:00 as the end of the day.
int time_of_day_ms(Cursor& at) {
  const int hour = at.number(1, 2);
  const bool colons = at.take(':');
  const int minute = colons || at.at_digit() ? at.number(2, 2) : 0;
  const bool has_second = colons ? at.take(':') : at.at_digit();
  const int second = has_second ? at.number(2, 2) : 0;
  const int ms = has_second && at.take_any(".,") != 0 ? fraction_ms(at) : 0;
  at.require(minute < 60 && second <= 60 && (hour < 24 || (hour == 24 && minute + second + ms == 0)));
  return ((hour * 60 + minute) * 60 + second) * 1000 + ms;
}

int offset_minutes(Cursor& at) {
  at.take(' ');
  if (at.take_any("Zz") != 0) return 0;
  if (!at.take("utc")) at.take("gmt");
  const char sign = at.take("−") ? '-' : at.take_any("+-");
  if (sign == 0) return 0;
  const int hours = at.number(2, 2);
  const int minutes = at.take(':') || at.at_digit() ? at.number(2, 2) : 0;
  at.require(hours < 24 && minutes < 60);
  return (sign == '-' ? -1 : 1) * (hours * 60 + minutes);
}

}  // namespace

std::optional<int64_t> parse_time(std::string_view text) {
  Cursor at(text);
  const bool is_nginx = text.size() > 2 && text[2] == '/';
  const cctz::civil_second midnight = is_nginx ? nginx_day(at) : iso_day(at);
  int64_t ms = (midnight - kEpoch) * 1000;
  if (at.take_any(is_nginx ? ": " : "Tt ") != 0) {
    ms += time_of_day_ms(at);
    ms -= offset_minutes(at) * 60'000;
  }
  return at.sound() && at.ended() ? std::optional(ms) : std::nullopt;
}

std::optional<int64_t> parse_time(std::string_view text, const std::string& format) {
  // In floating point, so that no year can overflow before it has been checked.
  cctz::time_point<std::chrono::duration<long double, std::milli>> time;
  if (text.find('\0') != std::string_view::npos) return std::nullopt;
  std::string bounded = format;
  for (size_t at = 0; (at = bounded.find('%', at)) != std::string::npos; at += 2) {
    // cctz's own %Y takes every digit that follows, where strptime's takes four.
    if (bounded[at + 1] == 'Y') bounded.insert(at + 1, "E4");
  }
  if (!cctz::parse(bounded, std::string(text), cctz::utc_time_zone(), &time)) return std::nullopt;
  const long double ms = std::floor(time.time_since_epoch().count());
  // %F would read "26" as a year in antiquity, and %s milliseconds as one far ahead.
  const auto start_of = [](int year) { return (cctz::civil_second(year) - kEpoch) * 1000; };
  if (ms < start_of(kFirstYear) || ms >= start_of(10 * kFirstYear)) return std::nullopt;
  return static_cast<int64_t>(ms);
}

bool has_day_and_month_first(std::string_view text) {
  Cursor at(text);
  at.number(1, 2);
  const char separator = at.take_any("/.-");
  at.number(1, 2);
  at.require(separator != 0 && at.take(separator));
  at.number(2, 4);
  return at.sound();
}

}  // namespace storm
