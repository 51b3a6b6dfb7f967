#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>

#include "operators/kit/formats/nginx_line.h"
#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

Ran parse_json(const std::string& lines) {
  const TempFolder folder;
  return run(
      "spouts: [{id: read, type: line-reader}]\n"
      "bolts: [{id: parse, type: json-parser, options: {fields: [a]}}]\n"
      "streams: [{from: read, to: parse}]\n",
      {.inputs = {"read=" + folder.write("in.jsonl", lines)}, .settings = {.skip_bad_records = true}});
}

TEST_CASE("json-parser takes just the lines that another parser finds to be objects") {
  const std::vector<std::string> parts = {R"({"a":1})", R"({"a":)", "[",  "]",  "2", "}",
                                          "{",          ",",        "\"", "\\", " ", R"({"a":3,"b":[)",
                                          "]}",         "\n",       "\n", "\n"};
  for (uint64_t seed = 0; seed < 150; ++seed) {
    Dice dice(seed);
    std::string text;
    for (size_t count = dice.below(4); count > 0; --count) text += fmt::format("{{\"a\":{}}}\n", count);
    for (size_t count = dice.below(7); count > 0; --count) text += dice.pick(parts);
    text += dice.pick<std::string>({"", "\n{\"a\":9}\n"});
    std::string expected;
    uint64_t bad = 0;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      const auto json = nlohmann::json::parse(line, nullptr, false);
      if (json.is_object()) {
        expected += (json.contains("a") ? json["a"].dump() : "") + "\n";
      } else if (line.find_first_not_of(' ') != std::string::npos) {
        ++bad;
      }
    }
    CAPTURE(text);
    const Ran ran = parse_json(text);
    REQUIRE(ran.out == expected);
    REQUIRE(ran.of("parse").tasks[0].skipped == bad);
  }
}

TEST_CASE("JSON may be nested 1000 levels deep") {
  const auto nested = [](size_t levels) {
    return R"({"a":1,"b":)" + std::string(levels - 1, '[') + "0" + std::string(levels - 1, ']') + "}\n";
  };
  const Ran ran = parse_json(nested(1000) + nested(1001) + nested(100'000) + nested(1000));
  CHECK(ran.out == "1\n1\n");
  CHECK_THAT(ran.log, ContainsSubstring("in.jsonl:2: the JSON is nested deeper than the limit of 1000"));
}

TEST_CASE("an nginx line is split as a pattern would, also when it is damaged") {
  const std::regex pattern(
      R"re(([^ ]+) (?:-|[^ ]+(?= [^ ]+ \[)) ((?:(?! \[).)+) \[([^\]]+)\] )re"
      R"re("(?:(?=[^"\\]* HTTP/)([A-Z-]+) ([^ "\\]+) HTTP/)?(?:[^"\\]|\\.)*" )re"
      R"re((?:(\d+)|-) (?:(\d+)|-)(?: "((?:[^"\\]|\\.)*)" "((?:[^"\\]|\\.)*)"(?: .*)?)?)re");
  Dice dice(3);
  for (int round = 0; round < 500; ++round) {
    std::string line =
        R"(::1 - ada [02/Mar/2026:10:00:20 +0100] "GET /a?b HTTP/2.0" 200 19 "-" "x \"y\\" more)";
    for (size_t count = dice.below(3); count > 0 && !line.empty(); --count) {
      line.replace(dice.below(line.size()), dice.pick<size_t>({0, 1, 4, 99}),
                   dice.pick<std::string>({"", " ", "\"", "-", "]"}));
    }
    CAPTURE(line);
    std::smatch groups;
    std::array<Value, 9> values;
    const bool split = split_nginx_line(line, values);
    REQUIRE(split == std::regex_match(line, groups, pattern));
    for (size_t i = 0; split && i < values.size(); ++i) REQUIRE(to_text(values[i]) == groups.str(i + 1));
  }
}

}  // namespace
}  // namespace storm::test
