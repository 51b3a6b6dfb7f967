#include "cli/submission/shipment.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/java.h"
#include "engine/base/text.h"
#include "operators/kit/files/input_files.h"

namespace storm {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kMostShippedBytes = 512 * kMiB;

fs::path whole_path(const fs::path& path) {
  return absolute(path).lexically_normal();
}

fs::path as_shipped(const fs::path& path) {
  return "shipped" / whole_path(path).relative_path();
}

}  // namespace

Shipment::Shipment(std::span<const std::string> paths, ClassPath class_path)
    : class_path_(std::move(class_path)) {
  for (const std::string& path : paths) add(path);
  files_ = all_files_;
  // No class has been loaded.
  if (class_path_.answer.empty()) class_path_ = {};
  if (class_path_.entries.empty()) return;
  for (std::string& entry : class_path_.entries) add(std::exchange(entry, as_shipped(entry)));
  const std::string parts = java_parts_folder();
  add(parts);
  class_path_.parts_folder = as_shipped(parts);
}

void Shipment::add(const std::string& path) try {
  const auto add_file = [&](const fs::path& file) {
    if (all_files_.insert(whole_path(file)).second) bytes_ += file_size(file);
    if (bytes_ <= kMostShippedBytes) return;
    throw RunError(
        fmt::format("a jar takes at most {} MiB of files, which {} goes past; put large inputs where all "
                    "workers see them",
                    kMostShippedBytes / kMiB, file.string()));
  };
  if (!fs::is_directory(path)) return add_file(path);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
    if (entry.is_regular_file()) add_file(entry.path());
  }
} catch (const fs::filesystem_error& error) {
  throw RunError(fmt::format("cannot ship {}: {}", error.path1().string(), error.code().message()));
}

void Shipment::redirect(InputPath& input) const {
  const std::vector<std::string> files = expand(input);
  const auto is_shipped = [&](const std::string& file) { return files_.contains(whole_path(file)); };
  if (files.empty() || !std::ranges::all_of(files, is_shipped)) return;
  if (!input.glob_from) {
    input.path = as_shipped(input.path);
    return;
  }
  // A folder that the pattern only passes through is not in the jar.
  fs::path pattern = fs::path(input.path).lexically_normal();
  fs::path start = pattern.is_absolute() ? "/" : *input.glob_from;
  for (; *pattern.begin() == ".."; pattern = pattern.lexically_relative("..")) start /= "..";
  input = {pattern.relative_path(), as_shipped(start)};
}

void Shipment::redirect(cluster::Job& job, const LoadedTopology& loaded) const {
  job.class_path = class_path_;
  for (auto& [reader, inputs] : job.settings.inputs) {
    for (InputPath& input : inputs) redirect(input);
  }
  for (const ComponentDef& def : loaded.topology.components) {
    const Traits& traits = loaded.plan.components[*loaded.plan.position_of(def.id.text)].traits();
    const std::string folder = whole_path(fs::path(def.folder) / ".");
    const auto is_inside = [&](const fs::path& file) { return file.string().starts_with(folder); };
    if ((traits.acks_itself() || traits.keeps == Keeps::Foreign) && std::ranges::any_of(files_, is_inside))
      job.shipped_folders[def.id.text] = as_shipped(folder);
  }
}

void Shipment::link_into(const fs::path& resources) const {
  for (const fs::path& file : all_files_) {
    create_directories((resources / as_shipped(file)).parent_path());
    create_symlink(file, resources / as_shipped(file));
  }
}

}  // namespace storm
