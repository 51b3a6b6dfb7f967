#include "operators/kit/types/time_format.h"

#include <array>
#include <ctime>

#include "operators/kit/types/times.h"
#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

TEST_CASE("a time format reads what fits it, and nothing else") {
  // The format, a text, and its time in ISO 8601 if it has one.
  const std::vector<std::array<std::string, 3>> readings = {
      {"%d/%m/%Y", "2/1/1970", "1970-01-02"},
      {"%d/%m/%Y", "02/01/70", ""},
      {"%d/%m/%Y", "30/02/1970", ""},
      {"%d/%m/%Y", "1/1/99999999999", ""},
      {"%m/%d/%Y %I:%M:%E*S %p", "1/1/1970 1:00:00.25 PM", "1970-01-01T13:00:00.25"},
      {"%-m/%-d/%y %-I:%M %p", "3/2/26 12:30 am", "2026-03-02T00:30"},
      {"%F %T,%f", "2026-03-02 09:05:01,250999", "2026-03-02T09:05:01.25"},
      {"%F %T.%f", "2026-03-02 09:05:01", ""},
      {"%FT%T%z", "2026-03-02T10:05:01+01:00", "2026-03-02T09:05:01"},
      {"%FT%T%z", "2026-03-02T09:05:01Z", "2026-03-02T09:05:01"},
      {"%F %R %Z", "2026-03-02 09:05 GMT", "2026-03-02T09:05"},
      {"%F %R %Z", "2026-03-02 09:05 CET", ""},
      {"%s", "1772442301.25", "2026-03-02T09:05:01.25"},
      {"%s", "1772442301250", ""},
      {"%Y.%j", "2024.366", "2024-12-31"},
      {"%Y.%j", "2026.366", ""},
      {"%G-W%V-%u", "2025-W53-1", ""}};
  for (const auto& [format, text, time] : readings) {
    CAPTURE(format, text);
    CHECK(TimeFormat(format).parse(text) == parse_time(time));
  }
}

TEST_CASE("a time format reads back what strftime wrote by it") {
  Dice dice(1);
  for (const char* format : {"%c", "%a, %d %B %Y %T %z", "%G-W%V-%u %T", "%Y %U %a %r", "%Y %W %w %X",
                             "%C%y%j%H%M%S", "%D %l:%M:%S %P", "%e %h %Y %k:%M:%S"}) {
    for (int round = 0; round < 200; ++round) {
      const std::time_t seconds = dice.between(0, 3'000'000'000);
      std::tm civil{};
      gmtime_r(&seconds, &civil);
      std::array<char, 100> text{};
      REQUIRE(std::strftime(text.data(), text.size(), format, &civil) > 0);
      CAPTURE(format, text.data());
      REQUIRE(TimeFormat(format).parse(text.data()) == seconds * 1000);
    }
  }
}

TEST_CASE("a time with no year is at most a day ahead") {
  // Now, a text, and its time.
  const std::vector<std::array<std::string, 3>> readings = {
      {"2026-01-01T00:10", "Dec 31 23:50", "2025-12-31T23:50"},
      {"2025-12-31T23:50", "Jan  1 08:00", "2026-01-01T08:00"},
      {"2026-06-01T12:00", "Jun  2 12:00", "2026-06-02T12:00"},
      {"2026-06-01T12:00", "Jun  2 12:01", "2025-06-02T12:01"},
      {"2026-06-01T12:00", "Feb 29 00:00", "2024-02-29T00:00"}};
  for (const auto& [now, text, time] : readings) {
    const std::chrono::system_clock::time_point today(std::chrono::milliseconds(parse_time(now).value_or(0)));
    CAPTURE(now, text);
    CHECK(TimeFormat("%b %d %R", {}, [&] { return today; }).parse(text) == parse_time(time));
  }
}

}  // namespace
}  // namespace storm::test
