#include "cli/invocation/followed_outputs.h"

#include <fmt/core.h>

#include <filesystem>

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "operators/kit/files/follow/patterns.h"
#include "operators/kit/files/input_files.h"

namespace storm {
namespace {

struct WrittenFile {
  std::string path;
  std::string writer;
};

bool follows(const Component& component) {
  return component.as_spout.paths && component.as_spout.lifetime == Lifetime::Endless;
}

std::vector<WrittenFile> files_of_printers(const Plan& plan) {
  std::vector<WrittenFile> files;
  for (const Component& component : plan.components) {
    if (component.writes_file()) files.push_back({component.destination.path, quote(component.id)});
  }
  return files;
}

void refuse_any_of(const std::vector<WrittenFile>& files, const Component& reader,
                   const std::vector<InputPath>& inputs) {
  for (const auto& [path, writer] : files) {
    std::error_code absent;
    if (std::filesystem::exists(path, absent) && !std::filesystem::is_regular_file(path, absent)) continue;
    for (const InputPath& input : inputs) {
      if (input.path == InputPath::kStdin || !would_follow(input, path)) continue;
      throw UsageError(printable(fmt::format(
          "{} follows {}, and so would read {}, the output of {}; give that another name or folder",
          quote(reader.id), full_path(input), path, writer)));
    }
  }
}

}  // namespace

void refuse_followed_outputs(const Plan& plan) {
  for (const Component& reader : plan.components) {
    if (follows(reader)) refuse_any_of(files_of_printers(plan), reader, *reader.as_spout.paths);
  }
}

void refuse_followed_outputs(const Plan& plan, const RunSettings& settings, const RunArguments& arguments) {
  std::vector<WrittenFile> files = files_of_printers(plan);
  if (arguments.stats_json) files.push_back({*arguments.stats_json, "--stats-json"});
  if (arguments.report) files.push_back({*arguments.report, "--report"});
  if (arguments.state) files.push_back({*arguments.state + "/checkpoint-1", "--state"});
  for (const std::string stream : {"stdout", "stderr"}) {
    std::error_code no_file;
    const std::string target = std::filesystem::canonical("/dev/" + stream, no_file);
    if (!no_file) files.push_back({target, stream});
  }
  for (const Component& reader : plan.components) {
    if (follows(reader)) refuse_any_of(files, reader, settings.inputs.at(reader.id));
  }
}

}  // namespace storm
