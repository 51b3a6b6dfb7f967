#include "cli/testing/junit.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"

namespace storm {
namespace {

/// Text that XML can hold, in an attribute too.
std::string escaped(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const char32_t c = take_code_point(text);
    if (c == '<' || c == '>' || c == '&' || c == '"') {
      out += fmt::format("&#{};", static_cast<int>(c));
    } else {
      const bool allowed = (c >= ' ' || c == '\n' || c == '\t') && c != 0xFFFE && c != 0xFFFF;
      append_code_point(out, allowed ? c : kReplacementCharacter);
    }
  }
  return out;
}

}  // namespace

std::string junit_xml(const std::vector<FileResult>& files) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
  for (const auto& [path, cases] : files) {
    const auto failures =
        std::ranges::count_if(cases, [](const CaseResult& each) { return !each.failure.empty(); });
    xml += fmt::format("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\">\n", escaped(path),
                       cases.size(), failures);
    for (const auto& [name, time, failure] : cases) {
      xml += fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}")", escaped(path),
                         escaped(name), to_seconds(time));
      xml += failure.empty() ? "/>\n"
                             : fmt::format(">\n      <failure message=\"{}\">{}</failure>\n    </testcase>\n",
                                           escaped(failure.substr(0, failure.find('\n'))), escaped(failure));
    }
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

}  // namespace storm
