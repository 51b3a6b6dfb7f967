#pragma once

#include <optional>
#include <string>

#include "operators/kit/files/chunk_reader.h"
#include "operators/kit/files/follow/trail.h"

namespace storm {

/// What a checkpoint holds of a followed file: enough to find it again under another name, and to go on.
struct Bookmark {
  /// The absolute path at which it was first found. The generations of one log have the same.
  std::string home;
  /// It is no longer there.
  bool rotated = false;
  /// Devices may be numbered anew when the machine starts.
  uint64_t inode = 0;
  /// Its time of modification when it was first found, which no copy of it is older than.
  Duration found_at{};
  Trail trail;
  /// How much has been emitted of its text, as UTF-8.
  uint64_t bytes = 0;
  uint64_t lines = 0;

  /// Of a file of which nothing has been read.
  static Bookmark at_start(const OpenFile& file, std::string home);

  /// In version 1 of the checkpoint format.
  void save(ByteWriter& state) const;
  static Bookmark restore(ByteReader& state);
};

/// The text of one open file as it grows, from a bookmark on. It never gives what was written after a
/// truncation.
class FollowedFile {
 public:
  FollowedFile(OpenFile file, Bookmark mark, const std::string& encoding, Instant now);
  FollowedFile(const FollowedFile&) = delete;
  FollowedFile& operator=(const FollowedFile&) = delete;

  const OpenFile& file() const { return file_; }
  const Bookmark& mark() const { return mark_; }

  /// Looks at it again, and gives whether it has been written to.
  bool refresh(Instant now);
  bool is_truncated() const { return truncated_; }
  /// When it was last looked at, whatever has been read of it since.
  bool was_empty() const { return was_empty_; }
  /// A rotation has set it aside, to copy and then delete it.
  bool is_staged() const;
  /// Goes on in a copy that was made before it was truncated or deleted.
  void move_to(OpenFile copy);
  /// Notes what it is called now, and whether that is its home.
  void rename(const std::string& path, bool at_home);

  /// Adds to the text of `chunks`. False if there is no more until the next `refresh`.
  bool fill(size_t most_lines);
  /// The last `refresh` that found something to read.
  Instant active_at() const { return active_at_; }
  /// Reads no more of it, and ends the text of `chunks`.
  void end();

  ChunkReader& chunks() { return chunks_; }
  /// All that has been consumed of `chunks` has been emitted, which was so many more lines.
  void note_emitted(uint64_t lines);

  /// Its split in the Source, once it has one.
  std::optional<size_t> split;
  /// It has been rotated and its writer has gone on, so its last line will get no line end.
  bool abandoned = false;

 private:
  class Bytes;

  std::optional<size_t> read(std::span<char> room);
  void note_start();
  /// Drops the text that an earlier run has emitted, and a hole at the start.
  void drop_stale_text();

  OpenFile file_;
  Bookmark mark_;
  /// Of the next byte to read. Other encodings are decoded from the start, as they may have a state.
  uint64_t offset_;
  ChunkReader chunks_;
  Instant active_at_;
  bool drained_ = false;
  bool truncated_ = false;
  bool was_empty_ = false;
  bool ended_ = false;
};

}  // namespace storm
