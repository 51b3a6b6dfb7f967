#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "operators/kit/files/follow/followed_file.h"
#include "operators/kit/files/follow/old_dirs.h"

namespace storm {

/// The files that a reader follows, as they appear, are rotated and go.
///
/// While it is open, a file is known by its DiskId. After a truncation or a restart, its Trail must fit too.
class FollowedFiles {
 public:
  using List = std::vector<std::unique_ptr<FollowedFile>>;

  /// How long a file that has left the inputs must be silent to be let go: if it has been deleted or its
  /// successor is being written, and if its writer may yet come back to it.
  static constexpr Duration kShortLinger = std::chrono::seconds(5);
  static constexpr Duration kLongLinger = std::chrono::hours(1);

  /// As Context has it.
  using Warn = std::function<void(std::string_view topic, const std::string& message)>;

  FollowedFiles(std::vector<InputPath> inputs, OldDirs old_dirs, std::string encoding, Warn warn);

  /// Of those with one home, the older come first.
  const List& all() const { return files_; }
  /// Catches up with what has happened on the disk. Gives the files that it has let go.
  List look(Instant now);

  void save(ByteWriter& state) const;
  /// Finds the files again, wherever they have been rotated to, and warns of those that are gone.
  void restore(ByteReader& state);
  /// Reads as far as the bookmarks in what was saved.
  static std::vector<Bookmark> saved_marks(ByteReader& state);

 private:
  static constexpr std::string_view kIfRotatedFar =
      "if it is rotated into another folder, name that with `olddir`";

  void find_matches();
  void follow(OpenFile file, Bookmark mark);
  /// Nothing if it is being followed, is compressed or cannot be opened.
  std::optional<OpenFile> open_unknown(const DiskFile& file) const;

  void note_name(FollowedFile& file);
  std::set<std::string> unattended_homes() const;
  void add_missed_generations();
  std::vector<DiskFile> unseen_rotations(const OldDirs::Folders& folders, const std::string& log) const;
  void add_generation(const DiskFile& rotation, const std::string& home, Rotation by_name);
  void add_new_matches();
  bool is_abandoned(const FollowedFile& file) const;
  bool let_go(List& gone);

  // In copies.cpp.
  /// The files whose names would fit, wherever they may lie: the nearer first, and of those the older.
  std::vector<DiskFile> rotations_of(const std::string& home) const;
  std::optional<OpenFile> find_copy(const Bookmark& mark);
  void move(FollowedFile& file, OpenFile copy);
  bool move_from_truncated(FollowedFile& file);
  bool move_from_deleted(FollowedFile& file);
  /// Notes the folder into which a file of this home has been copied before it was deleted.
  void learn_from_copies(const std::string& home);
  bool is_copy_of_followed(const OpenFile& file) const;
  bool is_copy_of_new(const OpenFile& file);
  bool holds_followed_text(const DiskFile& compressed, const std::string& home) const;
  /// Nothing if its text is being followed, or may have been.
  std::optional<OpenFile> unpack_missed(const DiskFile& compressed, const std::string& home);

  // In bookmarks.cpp.
  std::optional<OpenFile> find_by_inode(const Bookmark& mark) const;
  bool resume_by_content(Bookmark mark);

  std::vector<InputPath> inputs_;
  OldDirs old_dirs_;
  std::string encoding_;
  Warn warn_;
  List files_;
  std::set<DiskId> known_;
  /// The compressed files that have been read, with their times of modification.
  std::set<std::pair<DiskId, Duration>> unpacked_;
  /// The time of day of the last look that found a change. What was written later has not been seen.
  Duration seen_until_;
  uint64_t truncations_ = 0;

  /// Of the latest look: its time and time of day, what the inputs matched, and the homes whose file may have
  /// been rotated.
  Instant now_{};
  Duration looked_at_{};
  std::vector<DiskFile> matches_;
  /// Those that are not followed, as truncated ones no longer are.
  std::vector<DiskFile> new_matches_;
  /// Of the new ones that have a copy already: when that was last written.
  std::map<DiskId, Duration> copied_at_;
  std::multimap<DiskId, std::string> matched_paths_;
  std::set<std::string> disturbed_;
  /// The homes among the inputs that had no file at that look, or an unknown one.
  std::vector<std::string> sought_;
};

/// What a Bookmark has as the home of a file at this path.
std::string home_of(const std::string& path);

}  // namespace storm
