// How followed files are saved in a checkpoint, and found again by a later run.

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "operators/kit/files/follow/followed_files.h"

namespace storm {

void FollowedFiles::save(ByteWriter& state) const {
  state.put_int(seen_until_.count());
  state.put_count(files_.size());
  for (const std::unique_ptr<FollowedFile>& file : files_) file->mark().save(state);
  old_dirs_.save(state);
}

std::vector<Bookmark> FollowedFiles::saved_marks(ByteReader& state) {
  state.integer();
  std::vector<Bookmark> marks;
  for (uint64_t left = state.count(); left > 0; --left) marks.push_back(Bookmark::restore(state));
  return marks;
}

void FollowedFiles::restore(ByteReader& state) {
  seen_until_ = Duration(ByteReader(state).integer());
  find_matches();
  std::vector<Bookmark> marks = saved_marks(state);
  old_dirs_.restore(state);
  std::vector<Bookmark> displaced;
  for (Bookmark& mark : marks) {
    if (mark.trail.size() == 0) disturbed_.insert(mark.home);
    if (std::optional<OpenFile> file = find_by_inode(mark)) {
      follow(std::move(*file), std::move(mark));
    } else if (mark.trail.size() > 0) {
      displaced.push_back(std::move(mark));
    }
  }
  for (const Bookmark& mark : displaced) {
    if (!mark.rotated) disturbed_.insert(mark.home);
    if (resume_by_content(mark)) continue;
    warn_(fmt::format("truncation {}", ++truncations_),
          fmt::format("the file that was read as {} has been truncated, replaced or removed since the "
                      "checkpoint: what it had behind line {}, if anything, is not read; {}",
                      mark.home, mark.lines, kIfRotatedFar));
  }
  // A checkpoint may come before the first look, and must not forget what is known only now.
  for (const std::unique_ptr<FollowedFile>& file : files_) note_name(*file);
  add_missed_generations();
}

std::optional<OpenFile> FollowedFiles::find_by_inode(const Bookmark& mark) const {
  const std::string stem = std::filesystem::path(mark.home).stem();
  const auto among = [&](const std::vector<DiskFile>& candidates) -> std::optional<OpenFile> {
    for (const DiskFile& candidate : candidates) {
      if (candidate.id.inode != mark.inode) continue;
      // An empty trail fits any file that has been given the inode since.
      if (mark.trail.size() == 0 &&
          !std::filesystem::path(candidate.path).filename().string().starts_with(stem))
        continue;
      std::optional<OpenFile> file = open_unknown(candidate);
      if (file && mark.trail.fit(*file) == Trail::Fit::Whole) return file;
    }
    return std::nullopt;
  };
  std::optional<OpenFile> file = among(matches_);
  if (!file) file = among(files_beside(mark.home));
  return file ? std::move(file) : among(rotations_of(mark.home));
}

/// In the copy that a rotation has left, or else in an input of its name, as when the folder has been moved
/// to another disk.
bool FollowedFiles::resume_by_content(Bookmark mark) {
  if (std::optional<OpenFile> copy = find_copy(mark)) {
    if (mark.trail.fit(*copy) != Trail::Fit::Whole) mark.trail = Trail::of(*copy);
    follow(std::move(*copy), std::move(mark));
    return true;
  }
  const std::filesystem::path name = std::filesystem::path(mark.home).filename();
  for (const DiskFile& match : matches_) {
    const std::filesystem::path path = match.path;
    if (path.filename() != name && rotation_by_name(match.path, mark.home) == Rotation::None) continue;
    std::optional<OpenFile> file = open_unknown(match);
    if (!file || mark.trail.fit(*file) != Trail::Fit::Whole) continue;
    mark.home = home_of(path.parent_path() / name);
    follow(std::move(*file), std::move(mark));
    return true;
  }
  return false;
}

}  // namespace storm
