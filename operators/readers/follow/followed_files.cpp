#include "operators/readers/follow/followed_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "engine/data/errors.h"
#include "operators/readers/converters.h"
#include "operators/readers/input_files.h"

namespace storm {
namespace {

/// By the clock that stamps files, from which a run's own drifts over the weeks.
Duration time_of_day() {
  return std::chrono::system_clock::now().time_since_epoch();
}

}  // namespace

std::string home_of(const std::string& path) {
  return std::filesystem::absolute(path).lexically_normal();
}

FollowedFiles::FollowedFiles(std::vector<InputPath> inputs, std::string encoding, Listener listener)
    : inputs_(std::move(inputs)),
      encoding_(std::move(encoding)),
      listener_(std::move(listener)),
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
    if (file->is_truncated() && !move_to_copy(*file)) gone.push_back(std::move(file));
  }
  std::erase(files_, nullptr);
  for (const std::unique_ptr<FollowedFile>& file : files_) note_name(*file);
  const size_t before = files_.size();
  add_missed_generations();
  add_new_matches();
  std::ranges::stable_partition(files_, [](const auto& file) { return file->mark().rotated; });
  if (changed || files_.size() > before) seen_until_ = time_of_day();
  for (std::unique_ptr<FollowedFile>& file : files_) {
    if (!has_lingered(*file)) continue;
    known_.erase(file->file().id);
    gone.push_back(std::move(file));
  }
  std::erase(files_, nullptr);
  return gone;
}

void FollowedFiles::find_matches() {
  matches_.clear();
  matched_paths_.clear();
  sought_.clear();
  for (const InputPath& input : inputs_) {
    for (const std::string& path : expand(input)) {
      if (is_compressed(path)) {
        listener_.warn("compressed", fmt::format("`follow` passes over compressed files such as {}", path));
        continue;
      }
      std::optional<DiskFile> file = DiskFile::at(path);
      if (!file || !known_.contains(file->id)) sought_.push_back(home_of(path));
      if (!file) continue;
      matched_paths_.emplace(file->id, path);
      matches_.push_back(std::move(*file));
    }
  }
}

void FollowedFiles::follow(OpenFile file, Bookmark mark) {
  listener_.will_read(file.path);
  known_.insert(file.id);
  files_.push_back(std::make_unique<FollowedFile>(std::move(file), std::move(mark), encoding_, now_));
}

std::optional<OpenFile> FollowedFiles::open_unknown(const DiskFile& file) const {
  if (known_.contains(file.id) || is_compressed(file.path)) return std::nullopt;
  std::optional<OpenFile> opened = OpenFile::at(file.path);
  if (!opened && errno != ENOENT) {
    const std::string reason = system_message();
    listener_.warn("unreadable " + file.path, fmt::format("cannot read {} for now: {}", file.path, reason));
  }
  if (opened && opened->id != file.id) return std::nullopt;
  return opened;
}

std::optional<OpenFile> FollowedFiles::find_copy(const Bookmark& mark) const {
  for (const DiskFile& rotation :
       rotations_among(files_beside(mark.home), without_links(mark.home).native())) {
    if (rotation.modified < mark.found_at) continue;
    std::optional<OpenFile> copy = open_unknown(rotation);
    if (copy && mark.trail.fit(*copy) != Trail::Fit::None) return copy;
  }
  return std::nullopt;
}

/// Either way, the truncated file is a new one from now on.
bool FollowedFiles::move_to_copy(FollowedFile& file) {
  std::optional<OpenFile> copy = find_copy(file.mark());
  known_.erase(file.file().id);
  if (!copy) {
    listener_.warn(fmt::format("truncation {}", ++truncations_),
                   fmt::format("{} was truncated, and no copy lies beside it: what it had behind line {}, if "
                               "anything, is not read",
                               file.file().path, file.mark().lines));
    return false;
  }
  known_.insert(copy->id);
  file.move_to(std::move(*copy));
  return true;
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
    for (const DiskFile& neighbour : files_beside(file.mark().home)) {
      if (first == last && neighbour.id == file.file().id) path = neighbour.path;
    }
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
    for (const DiskFile& rotation : rotations_among(unseen, log.native()))
      add_generation(rotation, home, rotation_by_name(rotation.path, log.native()));
  }
}

void FollowedFiles::add_generation(const DiskFile& rotation, const std::string& home, Rotation by_name) {
  if (is_compressed(rotation.path)) {
    listener_.warn(
        fmt::format("missed {} {}", rotation.path, rotation.modified.count()),
        fmt::format("{} is compressed, so lines that it may have gained since the last look are not read",
                    rotation.path));
    return;
  }
  std::optional<OpenFile> file = open_unknown(rotation);
  if (!file || is_copy_in_the_making(*file, files_.size())) return;
  if (by_name == Rotation::Certain) {
    Bookmark mark = Bookmark::at_start(*file, home);
    mark.rotated = true;
    follow(std::move(*file), std::move(mark));
  } else if (!matched_paths_.contains(rotation.id)) {
    listener_.warn(
        "doubtful " + rotation.path,
        fmt::format("{} is not read, as it may be a rotation of {} or another log; to read it, have "
                    "`paths` match it",
                    rotation.path, home));
  }
}

void FollowedFiles::add_new_matches() {
  const size_t earlier_files = files_.size();
  for (const DiskFile& match : matches_) {
    std::optional<OpenFile> file = open_unknown(match);
    if (!file || is_copy_in_the_making(*file, earlier_files)) continue;
    Bookmark mark = Bookmark::at_start(*file, home_of(match.path));
    follow(std::move(*file), std::move(mark));
  }
}

/// Of one of the first files, which will move to it when it is truncated.
bool FollowedFiles::is_copy_in_the_making(const OpenFile& file, size_t among) const {
  return std::ranges::any_of(std::span(files_).first(among), [&](const auto& original) {
    const Bookmark& mark = original->mark();
    if (mark.rotated || mark.trail.size() == 0 || rotation_by_name(file.path, mark.home) == Rotation::None)
      return false;
    if (file.size > 0 && mark.trail.fit(file) == Trail::Fit::None) return false;
    // Another log may begin alike. A copy holds nothing that the original lacks, until that is truncated.
    return Trail::of(file).fit(original->file()) == Trail::Fit::Whole ||
           mark.trail.fit(original->file()) != Trail::Fit::Whole;
  });
}

bool FollowedFiles::has_lingered(const FollowedFile& file) const {
  const Duration silence = now_ - file.active_at();
  if (silence < kShortLinger || matched_paths_.contains(file.file().id)) return false;
  const auto succeeds_it = [&](const std::unique_ptr<FollowedFile>& other) {
    return other && !other->mark().rotated && other->mark().home == file.mark().home &&
           other->file().size > 0;
  };
  return silence >= kLongLinger || file.file().deleted || std::ranges::any_of(files_, succeeds_it);
}

}  // namespace storm
