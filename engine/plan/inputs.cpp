#include "engine/plan/inputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "engine/base/errors.h"
#include "engine/base/text.h"

namespace storm {
namespace {

using Inputs = std::map<std::string, std::vector<InputPath>>;

Inputs named_inputs(std::span<const std::string> named, const std::vector<std::string>& readers) {
  Inputs inputs;
  for (const std::string& assignment : named) {
    const size_t equals = assignment.find('=');
    if (equals == std::string::npos)
      throw UsageError(fmt::format("--input takes ID=PATH, not {}", quote(assignment)));
    const std::string id = assignment.substr(0, equals);
    if (std::ranges::find(readers, id) == readers.end()) {
      throw UsageError(fmt::format("--input: there is no reader {}; {}", quote(id), suggest(id, readers)));
    }
    // A shell does not expand a pattern behind "ID=".
    InputPath input{assignment.substr(equals + 1)};
    std::error_code ignored;
    if (input.path != InputPath::kStdin && !std::filesystem::exists(input.path, ignored))
      input.glob_from = "";
    inputs[id].push_back(std::move(input));
  }
  return inputs;
}

void check_stdin(const Inputs& inputs) {
  std::vector<std::string> readers;
  for (const auto& [id, paths] : inputs) {
    if (std::ranges::count(paths, InputPath::kStdin, &InputPath::path) > 0) readers.push_back(quote(id));
  }
  if (readers.size() < 2) return;
  throw UsageError(
      fmt::format("{} would all read stdin; give all but one a file with --input ID=PATH", join(readers)));
}

}  // namespace

Inputs assign_inputs(const Plan& plan, std::span<const std::string> named,
                     std::span<const std::string> files) {
  std::vector<std::string> readers;
  Inputs written;
  for (const Component& component : plan.components) {
    if (!component.as_spout.paths) continue;
    readers.push_back(component.id);
    written[component.id] = *component.as_spout.paths;
  }
  Inputs inputs = named_inputs(named, readers);
  if (!files.empty()) {
    std::vector<std::string> free = readers;
    std::erase_if(free, [&](const std::string& id) {
      return inputs.contains(id) || (readers.size() > 1 && !written[id].empty());
    });
    if (free.size() != 1) {
      throw UsageError(readers.empty()
                           ? fmt::format("the topology has no reader for {}", quote(files.front()))
                           : fmt::format("cannot tell which reader is to read {}; use --input ID=PATH "
                                         "with one of: {}",
                                         quote(files.front()), join(readers)));
    }
    for (const std::string& file : files) inputs[free.front()].push_back({file});
  }
  inputs.merge(written);
  for (auto& [id, paths] : inputs) {
    if (paths.empty()) paths.push_back({std::string(InputPath::kStdin)});
  }
  check_stdin(inputs);
  return inputs;
}

}  // namespace storm
