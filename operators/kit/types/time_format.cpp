#include "operators/kit/types/time_format.h"

#include <cctz/civil_time.h>

#include <ctime>

#include "operators/kit/types/time_cursor.h"

namespace storm {
namespace {

constexpr std::string_view kCodesOfStrptime = "bBhcdeDFHkIlmMntrRSTxXyY%";
constexpr std::string_view kOwnCodes = "aAuwCfgGjpPsUVWzZ";
/// The fraction that `%E*S` allows behind its seconds.
constexpr char kOptionalFraction = '.';
constexpr int kYearOfTm = 1900;

}  // namespace

/// What the steps have read.
struct TimeFormat::Parts {
  std::tm civil{.tm_mday = 1};
  int ms = 0;
  std::optional<int> offset_minutes;
  const Zone* zone = nullptr;
  std::optional<int64_t> epoch_seconds;
  bool before_1970 = false;
  std::optional<bool> afternoon;
  std::optional<int> century;
  std::optional<int> week_year;
  /// From Sunday.
  std::optional<int> weekday;
  int week = 0;
  int day_of_year = 0;

  /// The text must end in a NUL.
  static void call_strptime(TimeCursor& at, const char* format, std::tm& into) {
    const char* start = at.rest().begin();
    const char* end = strptime(start, format, &into);
    at.require(end != nullptr);
    if (end != nullptr) at.skip(static_cast<size_t>(end - start));
  }

  void read(char code, TimeCursor& at) {
    if (code != kOptionalFraction && code != 'f') at.skip_spaces();
    switch (code) {
      case kOptionalFraction:
        if (at.take('.')) ms = at.fraction_ms();
        break;
      case 'f':
        ms = at.fraction_ms();
        break;
      case 's':
        read_epoch_seconds(at);
        break;
      case 'z':
        read_offset(at);
        break;
      case 'Z':
        at.require(at.take("utc") || at.take("gmt") || at.take("z"));
        offset_minutes = offset_minutes.value_or(0);
        break;
      case 'p':
      case 'P':
        afternoon = at.take("pm");
        at.require(*afternoon || at.take("am"));
        break;
      default:
        read_of_date(code, at);
    }
  }

  void read_of_date(char code, TimeCursor& at) {
    switch (code) {
      case 'C':
        century = at.number(1, 2);
        break;
      case 'G':
        week_year = at.number(4, 4);
        break;
      case 'g':
        week_year = kYearOfTm + 69 + (at.number(2, 2) + 31) % 100;
        break;
      case 'j':
        day_of_year = at.number(1, 3);
        break;
      case 'U':
      case 'V':
      case 'W':
        week = at.number(1, 2);
        break;
      default: {
        std::tm named{};
        call_strptime(at, std::string{'%', code}.c_str(), named);
        weekday = named.tm_wday;
      }
    }
  }

  void read_epoch_seconds(TimeCursor& at) {
    before_1970 = at.take('-');
    int64_t seconds = at.number(1, 1);
    for (int digits = 1; digits < 12 && at.at_digit(); ++digits) seconds = seconds * 10 + at.number(1, 1);
    epoch_seconds = before_1970 ? -seconds : seconds;
  }

  void read_offset(TimeCursor& at) {
    const std::optional<int> minutes = at.take("z") ? 0 : at.offset_minutes();
    at.require(minutes.has_value());
    offset_minutes = minutes;
  }
};

TimeFormat::TimeFormat(std::string format, std::optional<int> year, Clock clock)
    : format_(std::move(format)), year_(year), clock_(std::move(clock)) {
  for (std::string_view rest = format_; !rest.empty();) {
    size_t size = std::min(rest.find('%'), rest.size());
    if (size > 0) {
      add_for_strptime(rest.substr(0, size));
    } else {
      std::string_view behind =
          rest.substr(std::min(rest.find_first_not_of("EO*:-_^#0123456789", 1), rest.size()));
      if (!behind.empty()) take_code_point(behind);
      size = rest.size() - behind.size();
      add_conversion(rest.substr(0, size));
    }
    rest.remove_prefix(size);
    // Seconds since 1970 may have a fraction that the format does not mention.
    if (!steps_.empty() && steps_.back().code == 's' && !rest.starts_with('.'))
      steps_.push_back({kOptionalFraction});
  }
}

void TimeFormat::add_conversion(std::string_view written) {
  const char code =
      written.size() > 1 && (written.back() != '%' || written.size() == 2) ? written.back() : '?';
  letters_ += code;
  if (kOwnCodes.find(code) != std::string_view::npos) {
    steps_.push_back({code});
  } else if (kCodesOfStrptime.find(code) != std::string_view::npos) {
    add_for_strptime(written == "%ET" ? "T" : std::string{'%', code});
    if (code == 'S' && written.starts_with("%E")) steps_.push_back({kOptionalFraction});
  } else if (!unknown_code_) {
    unknown_code_ = written;
  }
}

void TimeFormat::add_for_strptime(std::string_view text) {
  if (steps_.empty() || steps_.back().code != 0) steps_.emplace_back();
  steps_.back().for_strptime += text;
}

std::optional<int64_t> TimeFormat::parse(std::string_view text, const std::optional<Zone>& zone) const {
  const std::string terminated(text);
  TimeCursor at(terminated);
  Parts parts{.zone = zone ? &*zone : nullptr};
  for (const Step& step : steps_) {
    if (step.code == 0) {
      Parts::call_strptime(at, step.for_strptime.c_str(), parts.civil);
    } else {
      parts.read(step.code, at);
    }
    if (!at.sound()) return std::nullopt;
  }
  if (!at.ended() || unknown_code_) return std::nullopt;

  if (has_year()) {
    int year = has("YyFDxc") ? kYearOfTm + parts.civil.tm_year : parts.week_year.value_or(0);
    if (parts.century) year = *parts.century * 100 + year % 100;
    return time_in(year, parts);
  }
  if (year_) return time_in(*year_, parts);

  using namespace std::chrono;
  const auto latest = floor<milliseconds>(clock_()) + days(1);
  const int this_year{year_month_day(floor<days>(latest)).year()};
  // A zone may already be in the next year, and a 29 February may be eight years back.
  for (int year = this_year + 1; year >= this_year - 8; --year) {
    const std::optional<int64_t> time = time_in(year, parts);
    if (time && *time <= latest.time_since_epoch().count()) return time;
  }
  return std::nullopt;
}

/// Nothing if that year has no such day.
std::optional<int64_t> TimeFormat::time_in(int year, const Parts& parts) const {
  using cctz::civil_day;
  using cctz::weekday;
  const auto seconds_to = [](civil_day day) { return cctz::civil_second(day) - cctz::civil_second(1970); };
  const auto checked = [&](int64_t seconds, int ms) {
    // %Y would read "26" as a year in antiquity, and %s milliseconds as one far ahead.
    const bool likely = seconds >= seconds_to(civil_day(1000)) && seconds < seconds_to(civil_day(10'000));
    return likely ? std::optional(seconds * 1000 + ms) : std::nullopt;
  };
  if (parts.epoch_seconds) return checked(*parts.epoch_seconds, parts.before_1970 ? -parts.ms : parts.ms);

  const std::tm& civil = parts.civil;
  civil_day day(year, civil.tm_mon + 1, civil.tm_mday);
  if (day.day() != civil.tm_mday) return std::nullopt;
  if (!has("deDFxc") && has("j")) {
    day = civil_day(year) + (parts.day_of_year - 1);
    if (day.year() != year) return std::nullopt;
  } else if (!has("deDFxc") && has("UVW")) {
    const int first_weekday = has("U") ? 0 : 1;
    const int days_in = (parts.weekday.value_or(first_weekday) + 7 - first_weekday) % 7;
    // ISO's first week is the one with the year's first Thursday; the others' begins on a day of the year.
    const weekday telling = has("V") ? weekday::thursday : has("U") ? weekday::sunday : weekday::monday;
    if (has("V")) year = parts.week_year.value_or(year);
    const civil_day told = cctz::next_weekday(civil_day(year) - 1, telling) + 7 * (parts.week - 1);
    if (told.year() != year && (has("V") || parts.week != 0)) return std::nullopt;
    day = told - (has("V") ? 3 : 0) + days_in;
  }
  int hour = civil.tm_hour;
  if (parts.afternoon && hour <= 12) hour = hour % 12 + (*parts.afternoon ? 12 : 0);
  const std::optional<int64_t> time = checked(
      seconds_to(day) + (hour * 60 + civil.tm_min - parts.offset_minutes.value_or(0)) * 60 + civil.tm_sec,
      parts.ms);
  return time && parts.zone != nullptr && !parts.offset_minutes ? parts.zone->time_of(*time) : time;
}

}  // namespace storm
