#include "operators/kit/files/follow/old_dirs.h"

#include <algorithm>

#include "operators/kit/files/follow/disk_file.h"

namespace storm {
namespace {

namespace fs = std::filesystem;

/// A folder with a log of the same name holds the rotations of that one.
bool may_take(const fs::path& folder, const fs::path& log) {
  std::error_code error;
  return fs::is_directory(folder, error) && !fs::exists(folder / log.filename(), error);
}

OldDirs::Folders subfolders(const fs::path& folder) {
  OldDirs::Folders folders;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (std::error_code gone; entry->is_directory(gone)) folders.push_back(entry->path());
  }
  std::ranges::sort(folders);
  return folders;
}

/// As /tmp is, whose folders have nothing to do with one another.
bool is_shared(const fs::path& folder) {
  std::error_code error;
  return (fs::status(folder, error).permissions() & fs::perms::sticky_bit) != fs::perms::none;
}

}  // namespace

OldDirs::Folders OldDirs::likely(const std::string& home) const {
  const fs::path log = without_links(home);
  const fs::path own = log.parent_path();
  Folders folders = is_shared(own) ? Folders() : subfolders(own);
  if (const auto known = learned_.find(own); known != learned_.end())
    folders.insert(folders.end(), known->second.begin(), known->second.end());
  std::erase_if(folders, [&](const fs::path& folder) { return !may_take(folder, log); });
  for (const std::string& stated : stated_) folders.push_back(without_links(own / stated));
  return folders;
}

OldDirs::Folders OldDirs::possible(const std::string& home) const {
  const fs::path log = without_links(home);
  const fs::path own = log.parent_path();
  Folders folders;
  if (is_shared(own.parent_path())) return folders;
  for (const fs::path& sibling : subfolders(own.parent_path())) {
    // The logs of /var/log/app may go to /var/log/old or /var/log/old/app.
    for (const fs::path& folder : {sibling, sibling / own.filename()}) {
      if (sibling != own && may_take(folder, log)) folders.push_back(folder);
    }
  }
  return folders;
}

void OldDirs::learn(const std::string& home, const std::string& path) {
  const fs::path log = without_links(home);
  const fs::path folder = without_links(path).parent_path();
  if (folder != log.parent_path() && rotation_by_name(path, log.native()) != Rotation::None)
    learned_[log.parent_path()].insert(folder);
}

void OldDirs::save(ByteWriter& state) const {
  if (learned_.empty()) return;
  state.put_count(learned_.size());
  for (const auto& [own, folders] : learned_) {
    state.put_bytes(own);
    state.put_count(folders.size());
    for (const std::string& folder : folders) state.put_bytes(folder);
  }
}

void OldDirs::restore(ByteReader& state) {
  for (uint64_t left = state.empty() ? 0 : state.count(); left > 0; --left) {
    std::set<std::string>& folders = learned_[std::string(state.bytes())];
    for (uint64_t count = state.count(); count > 0; --count) folders.emplace(state.bytes());
  }
}

}  // namespace storm
