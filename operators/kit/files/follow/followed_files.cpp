#include "operators/kit/files/follow/followed_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "engine/base/errors.h"
#include "operators/kit/files/converters.h"
#include "operators/kit/files/follow/patterns.h"
#include "operators/kit/files/input_files.h"

namespace storm {
namespace {

/// The clock that stamps files moves in ticks, so a later write may get a time up to so much earlier.
constexpr Duration kStampLag = std::chrono::milliseconds(10);

/// By the clock that stamps files, from which a run's own drifts over the weeks.
Duration time_of_day() {
  return std::chrono::system_clock::now().time_since_epoch();
}

}  // namespace

std::string home_of(const std::string& path) {
  return std::filesystem::absolute(path).lexically_normal();
}

FollowedFiles::FollowedFiles(std::vector<InputPath> inputs, OldDirs old_dirs, std::string encoding, Warn warn)
    : inputs_(std::move(inputs)),
      old_dirs_(std::move(old_dirs)),
      encoding_(std::move(encoding)),
      warn_(std::move(warn)),
      seen_until_(time_of_day()) {}

FollowedFiles::List FollowedFiles::look(Instant now) {
  now_ = now;
  find_matches();
  List gone;
  bool changed = false;
  for (std::unique_ptr<FollowedFile>& file : files_) {
    const bool was_empty = file->was_empty();
    const bool written = file->refresh(now);
    changed = changed || written;
    // One that was empty shows no sign of having been filled, copied and truncated since.
    if ((file->is_truncated() || (written && was_empty)) && !file->mark().rotated)
      disturbed_.insert(file->mark().home);
    if (file->is_truncated() && !move_from_truncated(*file)) gone.push_back(std::move(file));
  }
  std::erase(files_, nullptr);
  for (const std::unique_ptr<FollowedFile>& file : files_) note_name(*file);
  const size_t before = files_.size();
  add_missed_generations();
  add_new_matches();
  std::ranges::stable_partition(files_, [](const auto& file) { return file->mark().rotated; });
  changed = changed || files_.size() > before;
  if (let_go(gone) || changed) seen_until_ = std::max(seen_until_, looked_at_ - kStampLag);
  return gone;
}

void FollowedFiles::find_matches() {
  looked_at_ = time_of_day();
  matches_.clear();
  copied_at_.clear();
  matched_paths_.clear();
  sought_.clear();
  for (const InputPath& input : inputs_) {
    for (const std::string& path : expand(input)) {
      if (is_compressed(path)) {
        warn_("compressed", fmt::format("`follow` passes over compressed files such as {}", path));
        continue;
      }
      std::optional<DiskFile> file = DiskFile::at(path);
      if (!file || !known_.contains(file->id)) sought_.push_back(home_of(path));
      if (!file) continue;
      matched_paths_.emplace(file->id, path);
      matches_.push_back(std::move(*file));
    }
    for (const std::string& log : logs_of_rotations(input)) sought_.push_back(home_of(log));
  }
}

void FollowedFiles::follow(OpenFile file, Bookmark mark) {
  known_.insert(file.id);
  old_dirs_.learn(mark.home, file.path);
  files_.push_back(std::make_unique<FollowedFile>(std::move(file), std::move(mark), encoding_, now_));
}

std::optional<OpenFile> FollowedFiles::open_unknown(const DiskFile& file) const {
  if (known_.contains(file.id) || is_compressed(file.path)) return std::nullopt;
  std::optional<OpenFile> opened = OpenFile::at(file.path);
  if (!opened && errno != ENOENT) {
    const std::string reason = system_message();
    warn_("unreadable " + file.path, fmt::format("cannot read {} for now: {}", file.path, reason));
  }
  if (opened && opened->id != file.id) return std::nullopt;
  return opened;
}

void FollowedFiles::note_name(FollowedFile& file) {
  const auto [first, last] = matched_paths_.equal_range(file.file().id);
  const auto at_home =
      std::find_if(first, last, [&](const auto& match) { return home_of(match.second) == file.mark().home; });
  if (at_home != last) {
    file.rename(at_home->second, true);
    return;
  }
  std::string path = first != last ? first->second : file.file().path;
  if (!file.mark().rotated) {
    disturbed_.insert(file.mark().home);
    if (first == last) path = file.file().present_path().value_or(path);
    old_dirs_.learn(file.mark().home, path);
  }
  file.rename(path, false);
}

/// Where no file is open, a rotation leaves no trace but the rotated file.
std::set<std::string> FollowedFiles::unattended_homes() const {
  std::set<std::string> homes(sought_.begin(), sought_.end());
  for (const std::unique_ptr<FollowedFile>& file : files_) {
    if (file->mark().rotated) homes.insert(file->mark().home);
  }
  for (const std::unique_ptr<FollowedFile>& file : files_) {
    if (!file->mark().rotated) homes.erase(file->mark().home);
  }
  return homes;
}

/// Those that were both begun and rotated since the last look.
void FollowedFiles::add_missed_generations() {
  new_matches_.clear();
  std::ranges::copy_if(matches_, std::back_inserter(new_matches_),
                       [&](const DiskFile& match) { return !known_.contains(match.id); });
  disturbed_.merge(unattended_homes());
  std::map<std::filesystem::path, std::vector<DiskFile>> unseen_by_folder;
  for (const std::string& home : std::exchange(disturbed_, {})) {
    const std::filesystem::path log = without_links(home);
    const auto [entry, is_new] = unseen_by_folder.try_emplace(log.parent_path());
    std::vector<DiskFile>& unseen = entry->second;
    if (is_new) {
      unseen = files_beside(home);
      std::erase_if(unseen, [&](const DiskFile& file) { return file.modified <= seen_until_; });
    }
    learn_from_copies(home);
    std::vector<DiskFile> likely = rotations_among(unseen, log.native());
    std::ranges::move(unseen_rotations(old_dirs_.likely(home), log), std::back_inserter(likely));
    for (const DiskFile& rotation : rotations_among(likely, log.native()))
      add_generation(rotation, home, rotation_by_name(rotation.path, log.native()));
    for (const DiskFile& rotation : unseen_rotations(old_dirs_.possible(home), log))
      add_generation(rotation, home, Rotation::Possible);
  }
}

std::vector<DiskFile> FollowedFiles::unseen_rotations(const OldDirs::Folders& folders,
                                                      const std::string& log) const {
  std::vector<DiskFile> rotations;
  for (const std::filesystem::path& folder : folders) {
    std::error_code error;
    const auto changed = std::chrono::file_clock::to_sys(std::filesystem::last_write_time(folder, error));
    if (!error && changed.time_since_epoch() > seen_until_) add_rotations_in(folder, log, rotations);
  }
  std::erase_if(rotations, [&](const DiskFile& file) { return file.modified <= seen_until_; });
  return rotations;
}

void FollowedFiles::add_generation(const DiskFile& rotation, const std::string& home, Rotation by_name) {
  std::optional<OpenFile> file =
      is_compressed(rotation.path) ? unpack_missed(rotation, home) : open_unknown(rotation);
  if (!file || is_copy_of_followed(*file) || is_copy_of_new(*file)) return;
  if (by_name == Rotation::Certain) {
    Bookmark mark = Bookmark::at_start(*file, home);
    mark.rotated = true;
    // If it is a copy, logrotate gives its compressed form the earlier time of the log.
    mark.found_at = seen_until_;
    follow(std::move(*file), std::move(mark));
  } else if (!matched_paths_.contains(rotation.id)) {
    warn_("doubtful " + rotation.path,
          fmt::format("{} is not read, as it may be a rotation of {} or another log; to read it, have "
                      "`paths` match it, or name its folder with `olddir` if that is not the log's",
                      rotation.path, home));
  }
}

void FollowedFiles::add_new_matches() {
  std::vector<OpenFile> found;
  for (const DiskFile& match : matches_) {
    std::optional<OpenFile> file = open_unknown(match);
    if (file && !is_copy_of_followed(*file) && !is_copy_of_new(*file)) found.push_back(std::move(*file));
  }
  for (OpenFile& file : found) {
    if (known_.contains(file.id)) continue;
    Bookmark mark = Bookmark::at_start(file, home_of(file.path));
    if (const auto copied = copied_at_.find(file.id); copied != copied_at_.end())
      mark.found_at = std::min(mark.found_at, copied->second);
    follow(std::move(file), std::move(mark));
  }
}

bool FollowedFiles::is_abandoned(const FollowedFile& file) const {
  const Duration silence = now_ - file.active_at();
  if (silence < kShortLinger || !file.mark().rotated) return false;
  const auto succeeds_it = [&](const std::unique_ptr<FollowedFile>& other) {
    return other && !other->mark().rotated && other->mark().home == file.mark().home &&
           other->file().size > 0;
  };
  return silence >= kLongLinger || file.file().deleted ||
         (!file.is_staged() && std::ranges::any_of(files_, succeeds_it));
}

/// The abandoned files that are no inputs any more. False if there were none.
bool FollowedFiles::let_go(List& gone) {
  bool any = false;
  for (std::unique_ptr<FollowedFile>& file : files_) {
    file->abandoned = (file->abandoned && file->active_at() < now_) || is_abandoned(*file);
    if (!file->abandoned || matched_paths_.contains(file->file().id)) continue;
    any = true;
    if (move_from_deleted(*file)) continue;
    known_.erase(file->file().id);
    gone.push_back(std::move(file));
  }
  std::erase(files_, nullptr);
  return any;
}

}  // namespace storm
