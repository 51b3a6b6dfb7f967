#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "operators/readers/follow/followed_file.h"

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

  struct Listener {
    /// As Context has them.
    std::function<void(std::string_view topic, const std::string& message)> warn;
    std::function<void(const std::string& path)> will_read;
  };

  FollowedFiles(std::vector<InputPath> inputs, std::string encoding, Listener listener);

  /// Of those with one home, the older come first.
  const List& all() const { return files_; }
  /// Catches up with what has happened on the disk. Gives the files that it has let go.
  List look(Instant now);

  void save(ByteWriter& state) const;
  /// Finds the files again, wherever they have been rotated to, and warns of those that are gone.
  void restore(ByteReader& state);

 private:
  void find_matches();
  void follow(OpenFile file, Bookmark mark);
  /// Nothing if it is being followed, is compressed or cannot be opened.
  std::optional<OpenFile> open_unknown(const DiskFile& file) const;

  bool move_to_copy(FollowedFile& file);
  void note_name(FollowedFile& file);
  std::set<std::string> unattended_homes() const;
  void add_missed_generations();
  void add_generation(const DiskFile& rotation, const std::string& home, Rotation by_name);
  void add_new_matches();
  bool is_copy_in_the_making(const OpenFile& file, size_t among) const;
  bool has_lingered(const FollowedFile& file) const;

  std::optional<OpenFile> find_copy(const Bookmark& mark) const;
  // In bookmarks.cpp.
  std::optional<OpenFile> find_by_inode(const Bookmark& mark) const;
  bool resume_by_content(Bookmark mark);

  std::vector<InputPath> inputs_;
  std::string encoding_;
  Listener listener_;
  List files_;
  std::set<DiskId> known_;
  /// The time of day of the last look that found a change. What was written later has not been seen.
  Duration seen_until_;
  uint64_t truncations_ = 0;

  /// Of the latest look: its time, what the inputs matched, and the homes whose file may have been rotated.
  Instant now_{};
  std::vector<DiskFile> matches_;
  std::multimap<DiskId, std::string> matched_paths_;
  std::set<std::string> disturbed_;
  /// The homes among the inputs that had no file at that look, or an unknown one.
  std::vector<std::string> sought_;
};

/// What a Bookmark has as the home of a file at this path.
std::string home_of(const std::string& path);

}  // namespace storm
