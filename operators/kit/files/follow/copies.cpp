// How followed files are told from their copies, which rotations make and which must not be read twice.

#include <fmt/core.h>

#include <algorithm>

#include "operators/kit/files/converters.h"
#include "operators/kit/files/follow/followed_files.h"
#include "operators/kit/files/follow/unpacked.h"

namespace storm {
namespace {

/// Another log may begin alike, but a copy holds nothing that its original lacks.
bool is_part_of(const OpenFile& copy, const OpenFile& original) {
  return Trail::of(copy).fit(original) == Trail::Fit::Whole;
}

bool is_named_as_copy(const DiskFile& file, const std::string& home) {
  return rotation_by_name(file.path, without_staging(home)) != Rotation::None;
}

bool begins_as(const DiskFile& file, const Trail& trail) {
  const std::optional<OpenFile> start =
      is_compressed(file.path) ? unpack(file, Trail::kSampleBytes) : OpenFile::at(file.path);
  return start && trail.fit(*start) != Trail::Fit::None;
}

/// As gzip, zstd and logrotate leave it. Any other time says nothing of when its text was written.
bool has_time_of_its_text(const DiskFile& compressed) {
  const std::optional<OpenFile> file = OpenFile::at(compressed.path);
  return file && file->modified < file->born();
}

}  // namespace

std::vector<DiskFile> FollowedFiles::rotations_of(const std::string& home) const {
  const std::string log(without_staging(without_links(home).native()));
  std::vector<DiskFile> near = files_beside(home);
  for (const std::filesystem::path& folder : old_dirs_.likely(log)) add_rotations_in(folder, log, near);
  std::vector<DiskFile> far = matches_;
  for (const std::filesystem::path& folder : old_dirs_.possible(log)) add_rotations_in(folder, log, far);
  std::vector<DiskFile> rotations = rotations_among(near, log);
  std::ranges::move(rotations_among(far, log), std::back_inserter(rotations));
  return rotations;
}

std::optional<OpenFile> FollowedFiles::find_copy(const Bookmark& mark) {
  for (const DiskFile& rotation : rotations_of(mark.home)) {
    if (rotation.modified < mark.found_at) continue;
    const bool unpacks = is_compressed(rotation.path) && !is_being_compressed(rotation) &&
                         !unpacked_.contains({rotation.id, rotation.modified}) &&
                         begins_as(rotation, mark.trail);
    std::optional<OpenFile> copy = unpacks ? unpack(rotation) : open_unknown(rotation);
    if (!copy || mark.trail.fit(*copy) == Trail::Fit::None) continue;
    if (unpacks) unpacked_.emplace(rotation.id, rotation.modified);
    return copy;
  }
  return std::nullopt;
}

void FollowedFiles::move(FollowedFile& file, OpenFile copy) {
  old_dirs_.learn(file.mark().home, copy.path);
  known_.erase(file.file().id);
  known_.insert(copy.id);
  file.move_to(std::move(copy));
}

/// Either way, the truncated file is a new one from now on.
bool FollowedFiles::move_from_truncated(FollowedFile& file) {
  if (std::optional<OpenFile> copy = find_copy(file.mark())) {
    move(file, std::move(*copy));
    return true;
  }
  known_.erase(file.file().id);
  warn_(fmt::format("truncation {}", ++truncations_),
        fmt::format("{} was truncated, and no copy lies beside it: what it had behind line {}, if "
                    "anything, is not read; {}",
                    file.file().path, file.mark().lines, kIfRotatedFar));
  return false;
}

/// As after logrotate's `renamecopy`. The copy would otherwise pass for a new file.
bool FollowedFiles::move_from_deleted(FollowedFile& file) {
  if (!file.file().deleted) return false;
  for (const DiskFile& rotation : rotations_of(file.mark().home)) {
    std::optional<OpenFile> copy =
        rotation.modified < file.mark().found_at ? std::nullopt : open_unknown(rotation);
    if (!copy || copy->size == 0 || !is_part_of(*copy, file.file())) continue;
    move(file, std::move(*copy));
    return true;
  }
  return false;
}

void FollowedFiles::learn_from_copies(const std::string& home) {
  for (const std::unique_ptr<FollowedFile>& file : files_) {
    const Bookmark& mark = file->mark();
    if (mark.home != home || mark.trail.size() == 0 || !file->file().deleted) continue;
    for (const DiskFile& rotation : rotations_of(home)) {
      if (rotation.modified >= mark.found_at && begins_as(rotation, mark.trail))
        return old_dirs_.learn(home, rotation.path);
    }
  }
}

/// Its original will move to it when it is truncated or deleted.
bool FollowedFiles::is_copy_of_followed(const OpenFile& file) const {
  return std::ranges::any_of(files_, [&](const auto& original) {
    const Bookmark& mark = original->mark();
    if (!is_named_as_copy(file, mark.home)) return false;
    // In this order, since it is staged first and deleted then.
    if (original->is_staged() || original->file().is_deleted_by_now())
      return file.modified >= mark.found_at && is_part_of(file, original->file());
    if (mark.rotated || mark.trail.size() == 0) return false;
    if (file.size > 0 && mark.trail.fit(file) == Trail::Fit::None) return false;
    return is_part_of(file, original->file()) || mark.trail.fit(original->file()) != Trail::Fit::Whole;
  });
}

/// Of a log that is first seen in the middle of its rotation. An earlier generation may be no more than the
/// beginning that all have, but that has not just been made from the present one.
bool FollowedFiles::is_copy_of_new(const OpenFile& file) {
  if (looked_at_ - file.modified > kShortLinger) return false;
  for (const DiskFile& match : new_matches_) {
    if (rotation_by_name(file.path, without_staging(match.path)) != Rotation::Certain) continue;
    const std::optional<OpenFile> original = OpenFile::at(match.path);
    if (!original || original->id == file.id || original->size == 0 || file.born() < original->born() ||
        !is_part_of(file, *original))
      continue;
    copied_at_[original->id] = file.modified;
    return true;
  }
  return false;
}

bool FollowedFiles::holds_followed_text(const DiskFile& compressed, const std::string& home) const {
  return unpacked_.contains({compressed.id, compressed.modified}) ||
         std::ranges::any_of(files_, [&](const auto& file) {
           const Bookmark& mark = file->mark();
           return mark.home == home && mark.rotated && file->file().is_deleted_by_now() &&
                  begins_as(compressed, mark.trail);
         });
}

std::optional<OpenFile> FollowedFiles::unpack_missed(const DiskFile& compressed, const std::string& home) {
  if (is_being_compressed(compressed) || holds_followed_text(compressed, home)) return std::nullopt;
  std::optional<OpenFile> text = has_time_of_its_text(compressed) ? unpack(compressed) : std::nullopt;
  if (text) {
    unpacked_.emplace(compressed.id, compressed.modified);
  } else {
    warn_(fmt::format("missed {} {}", compressed.path, compressed.modified.count()),
          fmt::format("{} is compressed, so lines that it may have gained since the last look are not read",
                      compressed.path));
  }
  return text;
}

}  // namespace storm
