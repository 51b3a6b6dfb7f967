#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/interrupts.h"
#include "cli/progress_bar.h"
#include "cli/stats_table.h"
#include "engine/data/errors.h"
#include "engine/data/text.h"
#include "engine/plan/inputs.h"
#include "engine/runtime/local_run.h"

namespace storm {
namespace {

/// One for each core that the process may use, but no more than there are executors to keep them busy.
size_t default_threads(const Plan& plan) {
  cpu_set_t cores;
  const int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
  size_t executors = 0;
  for (const Component& component : plan.components) executors += component.executors.size();
  return std::min(executors, static_cast<size_t>(count));
}

/// For a file that is written only at the end, when a mistake in its name would have cost the whole run.
void check_writable(const std::string& path) {
  if (std::error_code absent; std::filesystem::is_directory(path, absent))
    throw RunError(fmt::format("cannot write {}: {}", path, system_message(EISDIR)));
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  if (access(path.c_str(), W_OK) == 0 || (errno == ENOENT && access(folder.c_str(), W_OK) == 0)) return;
  throw RunError(fmt::format("cannot write {}: {}", path, system_message()));
}

/// A slip on the command line must not cost the user an input file.
void check_not_read(const std::string& path, const std::string& topology, const RunSettings& settings) {
  std::vector<std::filesystem::path> read = {topology};
  for (const auto& [reader, inputs] : settings.inputs) {
    for (const InputPath& input : inputs) {
      read.push_back(input.path == InputPath::kStdin
                         ? "/dev/stdin"
                         : std::filesystem::path(input.glob_from.value_or("")) / input.path);
    }
  }
  std::error_code absent;
  for (const std::filesystem::path& file : read) {
    if (std::filesystem::is_regular_file(file, absent) && std::filesystem::equivalent(file, path, absent))
      throw UsageError(fmt::format("--stats-json would overwrite {}, which the run reads", path));
  }
}

RunStats run_with_progress(const Plan& plan, const RunSettings& settings, const RunArguments& arguments) {
  ProgressBar bar;
  LocalOptions options{.threads = arguments.threads.value_or(default_threads(plan)),
                       .duration = arguments.duration,
                       .stop_fd = catch_interrupts(),
                       .log = [&](const std::string& message) { bar.log(message); }};
  if (isatty(STDERR_FILENO) == 1) {
    options.on_progress = [&](const ReadProgress& progress, Instant now) { bar.update(progress, now); };
  }
  return run_locally(plan, settings, options);
}

void report(const Plan& plan, const RunStats& stats, const RunArguments& arguments) {
  for (const ComponentStats& component : stats.components) {
    if (const uint64_t skipped = component.total().skipped; skipped > 0) {
      log_line(fmt::format("warning: {} skipped {}", quote(component.id), count_of(skipped, "bad record")));
    }
  }
  const auto prints_stats = [](const Component& component) { return component.blueprint.prints_stats; };
  if (!plan.prints() && std::ranges::any_of(plan.components, prints_stats)) {
    print(stats_table(stats));
  } else if (arguments.stats) {
    print_error(stats_table(stats));
  }
  if (arguments.stats_json) write_file(*arguments.stats_json, stats_json(stats));
}

}  // namespace

int run_command(const RunArguments& arguments, const Registry& registry) {
  const std::optional<Plan> plan = load_plan(arguments.topology, registry);
  if (!plan) return kExitBadUsage;
  RunSettings settings = arguments.settings;
  settings.inputs = assign_inputs(*plan, arguments.inputs, arguments.files);
  if (arguments.stats_json) {
    check_not_read(*arguments.stats_json, arguments.topology.path, settings);
    check_writable(*arguments.stats_json);
  }
  report(*plan, run_with_progress(*plan, settings, arguments), arguments);
  return interrupt_status().value_or(kExitDone);
}

}  // namespace storm
