#include <fmt/core.h>

#include <array>

#include "engine/base/text.h"
#include "engine/runtime/local_run.h"
#include "tests/fuzz/resuming.h"
#include "tests/fuzz/targets.h"
#include "tests/support/temp_folder.h"

namespace storm::fuzz {
namespace {

/// A reader's options and a parser. The corpus chooses by position, so new ones go at the end.
constexpr auto kParsers = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"", "type: json-parser"},
    {"", "type: json-parser, options: {fields: {a: a, b: 'b[0].c'}}"},
    {"", "type: logfmt-parser"},
    {"", "type: regex-parser, options: {preset: syslog}"},
    {"", "type: regex-parser, options: {preset: nginx}"},
    {"", R"(type: regex-parser, options: {log-format: '$remote_addr [$time_local] "$request" $status'})"},
    {"multiline: {start: '^\\d'}", "type: filter, options: {where: 'true'}"},
});

}  // namespace

/// A byte chooses a parser, and the rest is its file.
void records(std::string_view input) {
  static const test::TempFolder kFolder;
  static std::map<size_t, Plan> plans;
  const size_t choice = take_choice(input) % kParsers.size();
  if (!plans.contains(choice)) {
    plans.emplace(choice,
                  plan_of(fmt::format("{{spouts: [{{id: it, type: line-reader, options: {{{}}}}}], bolts: "
                                      "[{{id: parse, {}}}], streams: [{{from: it, to: parse}}]}}",
                                      kParsers.at(choice).first, kParsers.at(choice).second)));
  }
  const RunSettings settings{.inputs = {{"it", {{kFolder.write("input", input)}}}},
                             .format = Format::Json,
                             .skip_bad_records = true};
  std::string printed;
  try {
    run_locally(
        plans.at(choice), settings,
        {.write_stdout = [&](int /*fd*/, std::string_view rows) { return !(printed += rows).empty(); },
         .log = [](const LogEntry& /*entry*/) {},
         .simulate = true});
  } catch (const RunError& error) {
    require(is_utf8(error.what()), "a message is UTF-8");
  }
  require(is_utf8(printed), "all rows are UTF-8");
  for (std::string_view rest = printed; !rest.empty();) {
    const std::string_view row = take_line(rest);
    require(row.starts_with('{') && row.ends_with('}'), "each line is one record");
  }
}

}  // namespace storm::fuzz
