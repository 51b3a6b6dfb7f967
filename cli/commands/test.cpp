#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/commands/commands.h"
#include "cli/testing/case_runner.h"
#include "cli/testing/junit.h"
#include "cli/views/console.h"
#include "engine/base/errors.h"
#include "engine/base/file_descriptor.h"
#include "engine/base/text.h"

namespace storm {
namespace {

std::vector<std::string> test_files_in(const std::string& path) {
  if (!std::filesystem::is_directory(path)) return {path};
  std::vector<std::string> found;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
    if (entry.path().string().ends_with(".test.yaml")) found.push_back(entry.path());
  }
  if (found.empty()) throw UsageError(fmt::format("there is no *.test.yaml file in {}", path));
  std::ranges::sort(found);
  return found;
}

std::string indented(std::string_view text) {
  std::string out;
  while (!text.empty()) out += fmt::format("    {}\n", printable(take_line(text)));
  return out;
}

}  // namespace

int test_command(const TestArguments& arguments, const Registry& registry) {
  Diagnostics diagnostics;
  std::vector<TestFile> files;
  for (const std::string& path : arguments.paths) {
    for (const std::string& file : test_files_in(path)) files.push_back(load_test_file(file, diagnostics));
  }
  print_error(diagnostics.render());
  if (diagnostics.has_errors()) return kExitBadUsage;

  std::vector<FileResult> results;
  size_t passed = 0;
  size_t failed = 0;
  for (const TestFile& file : files) {
    results.push_back({file.path});
    for (const TestCase& test : file.cases) {
      const auto start = std::chrono::steady_clock::now();
      const auto [failure, notes] = run_case(file, test, arguments.vary, registry);
      results.back().cases.push_back({test.name, std::chrono::steady_clock::now() - start, failure});
      ++(failure.empty() ? passed : failed);
      print(fmt::format("{} {}:{}: {}\n{}", failure.empty() ? "ok  " : "FAIL", printable(file.path),
                        test.place.line(), printable(test.name), indented(failure + notes)));
    }
  }
  print(fmt::format("{} passed, {} failed\n", passed, failed));
  if (arguments.junit) write_file(*arguments.junit, junit_xml(results));
  return failed == 0 ? kExitDone : kExitFailed;
}

}  // namespace storm
