#include <fmt/chrono.h>

#include "operators/kit/types/conversion.h"
#include "operators/kit/types/numbers.h"
#include "operators/kit/types/times.h"
#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

using Readings = std::vector<std::pair<std::string, std::string>>;

/// An empty reading means that the text is refused.
void check_readings(FieldType type, const Notation& notation, const Readings& readings) {
  TextStore store;
  std::string currency;
  for (const auto& [text, reading] : readings) {
    const std::optional<Value> value = convert(Value::of_text(text), type, notation, store, currency);
    CAPTURE(text);
    CHECK((value ? describe(*value) : "") == reading);
  }
}

TEST_CASE("numbers are read as people write them, or not at all") {
  check_readings(FieldType::Int, {},
                 {{" +7\u00A0", "7"},
                  {"−7", "-7"},
                  {"007", "7"},
                  {"3.0", "3"},
                  {"1,234,567", "1234567"},
                  {"1'234", "1234"},
                  {" ", "null"},
                  {"-9223372036854775808", "-9223372036854775808"},
                  {"9223372036854775808", ""},
                  {"3.5", ""},
                  {"1.000", ""},
                  {"1,000", ""},
                  {"1.2E+11", ""},
                  {"12 34", ""},
                  {"-", "null"},
                  {"N/a", "null"},
                  {"(7)", "-7"},
                  {"(-7)", ""},
                  {"--1", ""},
                  {"0x10", ""}});
  check_readings(FieldType::Float, {},
                 {{".5", "0.5"},
                  {"1e3", "1000.0"},
                  {"1,234.5", "1234.5"},
                  {"1,234", ""},
                  {"0,125", ""},
                  {"1,5", ""},
                  {"1.234,5", ""},
                  {"nan", "null"},
                  {"1e999", ""},
                  {"5%", ""},
                  {"$5", "5.0"},
                  {"-$1,200.50", "-1200.5"},
                  {"5 €", "5.0"},
                  {"£(2.50)", "-2.5"},
                  {"$5€", ""},
                  {"$", ""},
                  {"e", ""}});
  check_readings(FieldType::Float, {.decimal = ',', .doubtful_marks = ""},
                 {{"1,5", "1.5"},
                  {"-1.234,5", "-1234.5"},
                  {"1\u202F234,5", "1234.5"},
                  {"1,5E2", "150.0"},
                  {"1.5", ""},
                  {"0.125", ""},
                  {"1,234.5", ""}});
  check_readings(FieldType::Bool, {}, {{"TRUE", "true"}, {"No", "false"}, {"0", "false"}, {"2", ""}});
  check_readings(FieldType::Text, {}, {{"", "null"}, {" ", "\" \""}});
}

TEST_CASE("the quick way to an int agrees with parse_number") {
  Dice dice(1);
  for (int round = 0; round < 5000; ++round) {
    std::string text(dice.below(18), '0');
    for (char& c : text)
      c = static_cast<char>(dice.one_in(24) ? dice.between(0, 255) : dice.between('0', '9'));
    Value value = Value::of_text(text);
    const bool short_digits =
        !text.empty() && text.size() <= 15 && text.find_first_not_of("0123456789") == std::string::npos;
    REQUIRE(convert_short_digits(value) == short_digits);
    if (short_digits) REQUIRE(value.as_int() == parse_number(text)->as_int());
  }
}

TEST_CASE("times are read in their ordinary spellings") {
  for (const char* text :
       {"2026-03-02T09:05:00Z", "2026-03-02t09:05z", "2026-03-02 09:05:00.000999", "2026/3/2 9:05",
        "20260302T090500Z", "2026-03-02T10:05:00+01", "2026-03-02 03:35:00 -0530", "2026-03-02T14:50+05:45",
        "2026-03-02 09:05:00 UTC", "2026-03-02T09:04:60Z", "02/Mar/2026:10:05:00 +0100", "1772442300",
        "1772442300000", "1772442300000999"}) {
    check_readings(FieldType::Time, {}, {{text, "1772442300000"}});
  }
  check_readings(
      FieldType::Time, {},
      {{"1970-01-02", "86400000"}, {"1970-01-01T24:00", "86400000"}, {"1969-12-31T23:59:59,5", "-500"}});
  for (const char* text : {"2026-02-29", "2026-13-01", "2026-03-02T25:00", "2026-03-02 09:05 PM",
                           "01/02/2026", "25.12.2026", "26-03-02", "2026-03-02T09:05 CET",
                           "02/Mai/2026:10:05:00 +0100", "17724423000", "46083", "2026-03-02T"}) {
    check_readings(FieldType::Time, {}, {{text, ""}});
  }
}

TEST_CASE("a time that the C library wrote is read back") {
  Dice dice(2);
  for (int round = 0; round < 1000; ++round) {
    const int64_t seconds = dice.between(-4'000'000'000, 8'000'000'000);
    const int64_t offset = dice.between(0, 14);
    const std::tm local = fmt::gmtime(seconds - offset * 3600);
    REQUIRE(parse_time(fmt::format("{:%Y-%m-%dT%H:%M:%S}.25-{:02}:00", local, offset)) ==
            seconds * 1000 + 250);
    REQUIRE(parse_time(fmt::format("{:%d/%b/%Y:%H:%M:%S} -{:02}00", local, offset)) == seconds * 1000);
  }
}

TEST_CASE("short fractions are the floats that they spell") {
  Dice dice(1);
  for (int round = 0; round < 50'000; ++round) {
    std::string text(dice.below(10), '0');
    for (char& c : text) c = dice.one_in(30) ? '-' : "0123456789.."[dice.below(12)];
    const std::optional<Value> plain = parse_number(text);
    Value value = Value::of_text(text);
    const bool is_short = plain && plain->is_float() && text.size() <= 8 && !text.starts_with('-');
    if (convert_short_fraction(value) != is_short || (is_short && value.as_float() != plain->as_float()))
      FAIL(text);
  }
}

}  // namespace
}  // namespace storm::test
