#include "operators/kit/formats/json_shapes.h"

#include <fmt/format.h>

#include "engine/tuple/encoding.h"
#include "operators/kit/formats/json_value.h"
#include "tests/support/catch.h"
#include "tests/support/run.h"
#include "tests/support/targets.h"

namespace storm::test {
namespace {

/// Each `_` stands for a scalar.
const std::vector<std::string> kShapes = {R"({"a":_,"b":{"c":_,"d":_}})",
                                          R"({"a":_,"b":{"c":_}})",
                                          R"({"a":_,"b":_})",
                                          R"({ "a" : _, "b": {"c": _}, "a": _ })",
                                          R"({"b.c":_,"l":[_,[],_],"e\"\\":{}})",
                                          R"({"a key that is longer than one step of a shape":_,"\u0061":_})",
                                          R"({"a":[_]})",
                                          R"({})"};

std::string random_line(Dice& dice) {
  static const std::vector<std::string> kScalars = {"0",
                                                    "-0",
                                                    "7",
                                                    "-12",
                                                    "123456789",
                                                    "999999999999999999",
                                                    "-9223372036854775808",
                                                    "18446744073709551615",
                                                    "0.5",
                                                    "-0.0",
                                                    "12.250",
                                                    "0.1234567890123456789012",
                                                    "1e3",
                                                    "-2.5E-3",
                                                    "true",
                                                    "false",
                                                    "null",
                                                    R"("")",
                                                    R"("é")",
                                                    R"("fifteen bytes..")",
                                                    R"("a\"b\\")",
                                                    R"("\ud83c\udf29\n")",
                                                    '"' + std::string(150, 'x') + '"'};
  static const std::vector<std::string> kFaults = {"01",
                                                   "-",
                                                   "1.",
                                                   ".5",
                                                   "1e",
                                                   "1e999",
                                                   "+1",
                                                   "nul",
                                                   "truee",
                                                   R"("\x")",
                                                   R"("\ud83c")",
                                                   "\"\t\"",
                                                   "\"\n\"",
                                                   R"("\")",
                                                   "\"",
                                                   "",
                                                   "1 2",
                                                   "{}",
                                                   std::string(40, '1')};
  std::string line;
  for (const char c : dice.pick(kShapes))
    line += c == '_' ? dice.pick(dice.one_in(20) ? kFaults : kScalars) : std::string(1, c);
  if (dice.one_in(20)) line += dice.pick<std::string>({"}", " 1", "\n{}"});
  if (dice.one_in(30)) line.pop_back();
  return line;
}

std::string packed(std::span<const Value> values) {
  std::string bytes;
  for (const Value& value : values) pack(bytes, value);
  return bytes;
}

TEST_CASE("a line of a known shape is valid, and gives what parsing it does") {
  const std::vector<JsonPath> paths = {JsonPath("a"), JsonPath("b.c"), JsonPath("l[2]"), JsonPath("none")};
  on_every_target([&] {
    Dice dice(1);
    // They lie in one buffer, as those of a file do.
    std::string text;
    std::vector<size_t> ends;
    while (ends.size() < 4000) ends.push_back((text += random_line(dice) + '\n').size());
    std::vector<Value> inputs;
    for (size_t i = 0, begin = 0; i < ends.size(); begin = ends[i++])
      inputs.push_back(Value::of_text(std::string_view(text).substr(begin, ends[i] - begin - 1)));

    JsonLines lines;
    lines.load(inputs, false);
    JsonShapes shapes(paths);
    TextStore store;
    size_t picked = 0;
    for (size_t i = 0; i < inputs.size(); ++i) {
      std::vector<Value> values(paths.size());
      const bool is_known = shapes.pick(lines, i, values.data(), store);
      simdjson::dom::element root;
      const bool is_valid = lines.parse_padded(lines.line(i), root) == simdjson::SUCCESS;
      CAPTURE(lines.line(i));
      if (!is_known) {
        if (is_valid) shapes.learn(lines.line(i), lines);
        continue;
      }
      ++picked;
      REQUIRE(is_valid);
      const std::vector<Value> expected = collect(paths, [&](const JsonPath& path) {
        simdjson::dom::element found = root;
        return path.follow(found) ? value_of(found, store) : Value();
      });
      REQUIRE(packed(values) == packed(expected));
    }
    CHECK(picked > inputs.size() / 2);
  });
}

TEST_CASE("json-parser reads on when its lines come to have too many shapes, and then few again") {
  std::string file;
  std::string expected;
  for (int line = 0; line < 3000; ++line) {
    file += fmt::format("{{\"k{}\":1,\"n\":{}}}\n", line / 1000 == 1 ? line : 0, line);
    expected += fmt::format("{}\n", line);
  }
  const TempFolder folder;
  const std::string topology = R"(
spouts: [{id: read, type: line-reader}]
bolts: [{id: parse, type: json-parser, options: {fields: n}}]
streams: [{from: read, to: parse}]
)";
  CHECK((run(topology, {.inputs = {"read=" + folder.write("in.jsonl", file)}}).out == expected));
}

}  // namespace
}  // namespace storm::test
