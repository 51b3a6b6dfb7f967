#include "operators/kit/files/follow/patterns.h"

#include <fnmatch.h>

#include <filesystem>
#include <optional>

#include "operators/kit/files/follow/disk_file.h"
#include "operators/kit/files/input_files.h"

namespace storm {
namespace {

bool matches_name(const InputPath& input, const std::string& name) {
  const std::string pattern = std::filesystem::path(input.path).filename();
  return pattern == name || (input.glob_from && fnmatch(pattern.c_str(), name.c_str(), FNM_PERIOD) == 0);
}

/// The name of the log among the input's that a file of this name is a rotation of.
std::optional<std::string> log_name_of(const InputPath& input, const std::string& name) {
  for (size_t size = 1; size < name.size(); ++size) {
    std::string log = name.substr(0, size);
    if (rotation_by_name(name, log) == Rotation::Certain && matches_name(input, log)) return log;
  }
  return std::nullopt;
}

/// The path, and each that a link leads to from there, in folders with no links. The last need not exist.
std::vector<std::filesystem::path> names_along(std::filesystem::path path) {
  constexpr size_t kMostLinks = 40;
  std::vector<std::filesystem::path> names;
  for (std::error_code no_link; !no_link && names.size() < kMostLinks;) {
    const std::filesystem::path folder = without_links(std::filesystem::absolute(path).parent_path());
    names.push_back(folder / path.filename());
    path = folder / std::filesystem::read_symlink(names.back(), no_link);
  }
  return names;
}

}  // namespace

bool would_follow(const InputPath& input, const std::string& path) {
  const std::vector<std::filesystem::path> names = names_along(path);
  // Its folder may be yet to be made.
  const std::filesystem::path pattern = std::filesystem::absolute(full_path(input)).lexically_normal();
  if (input.glob_from && fnmatch(pattern.c_str(), names.front().c_str(), FNM_PATHNAME | FNM_PERIOD) == 0)
    return true;
  std::error_code absent;
  for (const std::string& match : expand(input)) {
    if (names_along(match).back() == names.back() || std::filesystem::equivalent(match, path, absent))
      return true;
  }
  for (const std::string& folder : expand_folders(input)) {
    for (const std::filesystem::path& name : names) {
      const bool fits = matches_name(input, name.filename()) || log_name_of(input, name.filename());
      if (fits && std::filesystem::equivalent(folder, name.parent_path(), absent)) return true;
    }
  }
  return false;
}

std::vector<std::string> logs_of_rotations(const InputPath& input) {
  std::vector<std::string> logs;
  if (!is_glob(input)) return logs;
  for (const std::filesystem::path rotation : expand({input.path + "[-._][0-9t]*", input.glob_from})) {
    if (matches_name(input, rotation.filename())) continue;
    if (const auto log = log_name_of(input, rotation.filename()))
      logs.push_back(rotation.parent_path() / *log);
  }
  return logs;
}

}  // namespace storm
