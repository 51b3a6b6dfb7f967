#include "cli/testing/case_runner.h"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "cli/testing/captured_run.h"
#include "cli/testing/diff.h"
#include "cli/testing/memory_file.h"
#include "cli/testing/variations.h"
#include "engine/base/text.h"

namespace storm {
namespace {

constexpr Duration kCaseTimeout = std::chrono::minutes(5);

std::string check_bound(const StatBound& bound, const nlohmann::json& stats) {
  const size_t dot = bound.path.rfind('.');
  const auto where =
      nlohmann::json::json_pointer("/components") / bound.path.substr(0, dot) / bound.path.substr(dot + 1);
  if (!stats.contains(where) || !stats[where].is_number()) {
    return fmt::format("the stats have no figure {}; name one as ID.FIGURE, such as count.executed\n",
                       quote(bound.path));
  }
  const double figure = stats[where];
  if (bound.min && figure < *bound.min)
    return fmt::format("{} is {}, below {}\n", bound.path, figure, *bound.min);
  if (bound.max && figure > *bound.max)
    return fmt::format("{} is {}, above {}\n", bound.path, figure, *bound.max);
  return "";
}

std::string check_status(const TestCase& test, const CapturedRun& result) {
  if (!result.status)
    return fmt::format("it did not end within {}, or printed without end\n", format_duration(kCaseTimeout));
  if (result.status == test.status) return "";
  return fmt::format("the exit status is {}, not {}\n{}", *result.status, test.status, result.err);
}

std::string check_output(std::string_view expected, std::string_view actual, bool ordered) {
  const std::string diff = diff_lines(expected, actual, ordered);
  return diff.empty() ? "" : "stdout differs (- expected, + actual)\n" + diff;
}

class CaseRun {
 public:
  CaseRun(const TestFile& file, const TestCase& test) : file_(file), test_(test), topology_(test.topology) {
    if (test.inline_topology) topology_ = written_.emplace(*test.inline_topology).path();
  }

  std::string as_written() const {
    const MemoryFile stats;
    const CapturedRun result =
        run(test_.stats.empty() ? std::vector<std::string>() : std::vector{"--stats-json=" + stats.path()});
    std::string failure = check_status(test_, result);
    if (!failure.empty()) return failure;
    if (test_.expect) failure += check_output(*test_.expect, result.out, test_.ordered);
    for (const std::string& part : test_.stderr_parts) {
      if (result.err.find(part) != std::string::npos) continue;
      failure += fmt::format("stderr lacks {}\n{}", quote(part), result.err);
    }
    const auto figures = nlohmann::json::parse(stats.content(), nullptr, false);
    for (const StatBound& bound : test_.stats) failure += check_bound(bound, figures);
    return failure;
  }

  /// Parallel tasks may give their rows in any order, so only the rows themselves must stay the same.
  Verdict varied(const Registry& registry) const {
    const Variations variations = variations_of(topology_, file_.folder, test_.args, registry);
    for (const std::vector<std::string>& sets : variations.settings) {
      const auto args = collect(sets, [](const std::string& set) { return "--set=" + set; });
      const CapturedRun result = run(args);
      std::string failure = check_status(test_, result);
      if (failure.empty() && test_.status == 0 && test_.expect)
        failure = check_output(*test_.expect, result.out, false);
      if (!failure.empty())
        return {fmt::format("it fails when varied with {}\n{}", join(args, " "), failure)};
    }
    Verdict passed;
    for (const std::string& dropped : variations.dropped)
      passed.notes += "note: did not vary " + dropped + "\n";
    return passed;
  }

 private:
  CapturedRun run(const std::vector<std::string>& more) const {
    std::vector<std::string> argv = {"/proc/self/exe", test_.simulate ? "simulate" : "run", "--test-case",
                                     topology_};
    argv.insert(argv.end(), test_.args.begin(), test_.args.end());
    argv.insert(argv.end(), more.begin(), more.end());
    CapturedRun result = run_captured(argv, file_.folder, test_.stdin_text, kCaseTimeout);
    if (written_) boost::replace_all(result.err, topology_, test_.topology);
    return result;
  }

  const TestFile& file_;
  const TestCase& test_;
  std::optional<MemoryFile> written_;
  std::string topology_;
};

}  // namespace

Verdict run_case(const TestFile& file, const TestCase& test, bool vary, const Registry& registry) {
  const CaseRun run(file, test);
  const std::string failure = run.as_written();
  return failure.empty() && vary ? run.varied(registry) : Verdict{failure};
}

}  // namespace storm
