#include "operators/kit/types/zone.h"

#include <fmt/format.h>

#include "engine/api/window.h"
#include "operators/kit/types/time_cursor.h"

namespace storm {
namespace {

using Seconds = cctz::time_point<cctz::seconds>;

int64_t whole_seconds(int64_t time) {
  return round_down(time, 1000) / 1000;
}

cctz::civil_second civil_of(int64_t local) {
  return cctz::civil_second(1970) + whole_seconds(local);
}

int64_t milliseconds_of(Seconds time) {
  return time.time_since_epoch().count() * 1000;
}

}  // namespace

std::optional<Zone> Zone::named(const std::string& name) {
  Zone zone;
  zone.name_ = name;
  TimeCursor offset(name);
  if (const std::optional<int> minutes = offset.offset_minutes()) {
    zone.rules_ = cctz::fixed_time_zone(std::chrono::minutes(*minutes));
    return offset.sound() && offset.ended() ? std::optional(zone) : std::nullopt;
  }
  // The library also takes paths, and names that mean another zone on another machine.
  const bool is_name = !name.empty() && name.front() >= 'A' && name.front() <= 'Z' &&
                       has_only_letters_digits_and("/_+-", name);
  return is_name && cctz::load_time_zone(name, &zone.rules_) ? std::optional(zone) : std::nullopt;
}

std::optional<Zone> Zone::read(const Node& name, const NodeReader& read) {
  const std::optional<std::string> text = read.text(name, "\"zone\"");
  if (!text) return std::nullopt;
  if (std::optional<Zone> zone = named(*text)) return zone;
  return read.expected(
      name, "\"zone\"", "a time zone that is known here",
      R"(such as Europe/Berlin, America/New_York, UTC or "+05:30", in that letter case; the package tzdata has the names)");
}

int64_t Zone::offset_at(int64_t time) const {
  return int64_t{rules_.lookup(Seconds(cctz::seconds(whole_seconds(time)))).offset} * 1000;
}

int64_t Zone::first_reaches(int64_t local) const {
  const cctz::time_zone::civil_lookup found = rules_.lookup(civil_of(local));
  if (found.kind == cctz::time_zone::civil_lookup::SKIPPED) return milliseconds_of(found.trans);
  return milliseconds_of(found.pre) + (local - round_down(local, 1000));
}

int64_t Zone::time_of(int64_t local) const {
  return milliseconds_of(rules_.lookup(civil_of(local)).pre) + (local - round_down(local, 1000));
}

std::string Zone::format(int64_t time, std::string_view format) const {
  std::string codes;
  for (size_t i = 0; i < format.size(); ++i) {
    if (format.substr(i).starts_with("%f")) {
      codes += fmt::format("{:03}", time - round_down(time, 1000));
      ++i;
    } else {
      codes += format[i];
      if (format.substr(i).starts_with("%%")) codes += format[++i];
    }
  }
  return cctz::format(codes, Seconds(cctz::seconds(whole_seconds(time))), rules_);
}

}  // namespace storm
