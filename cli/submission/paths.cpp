#include "cli/submission/paths.h"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "cli/views/log.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/runtime/output/sinks.h"
#include "operators/kit/files/input_files.h"

namespace storm {
namespace {

bool folder_is_here(const std::string& path) {
  std::error_code absent;
  const bool is_here = is_directory(std::filesystem::absolute(path).parent_path(), absent);
  if (!is_here) log_line(fmt::format("note: {} is not on this machine, so it must be on the workers", path));
  return is_here;
}

void note_inputs(const Component& reader, const InputPath& input, Sinks& sinks) {
  const std::vector<std::string> paths = expand(input);
  for (const std::string& path : paths) sinks.will_read(path);
  const bool is_found = !paths.empty() && access(paths.front().c_str(), F_OK) == 0;
  if (!is_found && reader.as_spout.lifetime == Lifetime::Files && folder_is_here(full_path(input)))
    throw RunError(fmt::format("cannot read {}: {}", full_path(input), system_message(ENOENT)));
}

}  // namespace

void locate_inputs(RunSettings& settings) {
  namespace fs = std::filesystem;
  for (auto& [reader, inputs] : settings.inputs) {
    for (InputPath& input : inputs) {
      const bool is_stdin = input.path == InputPath::kStdin;
      if (std::error_code absent; is_stdin || input.path == "/dev/stdin" || fs::is_fifo(input.path, absent)) {
        throw UsageError(fmt::format(
            "{} would read {}, which the workers of a cluster cannot; name a file that they all see",
            quote(reader), is_stdin ? "stdin" : "the pipe " + input.path));
      }
      std::string& relative = input.glob_from ? *input.glob_from : input.path;
      relative = fs::current_path() / relative;
    }
  }
}

void check_paths(const LoadedTopology& loaded, const RunSettings& settings,
                 std::vector<std::string> also_written) {
  Sinks sinks(STDOUT_FILENO);
  for (const std::string& path : loaded.topology.files) sinks.will_read(path);
  for (const Component& component : loaded.plan.components) {
    if (component.as_spout.paths) {
      for (const InputPath& input : settings.inputs.at(component.id)) note_inputs(component, input, sinks);
    }
    const std::string& output = component.destination.path;
    if (component.writes_file() && folder_is_here(output)) also_written.push_back(output);
  }
  for (const std::string& path : also_written) sinks.will_write(path);
  sinks.begin();
}

}  // namespace storm
