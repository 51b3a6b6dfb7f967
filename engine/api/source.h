#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/base/units.h"
#include "engine/tuple/batch.h"

namespace storm {

/// Numbers the records of one spout task, and can say later where each of them was.
///
/// A task that reads its inputs in turn has one split, and `begin`s a part for each. One that reads several
/// side by side, such as partitions, has a split for each, and windows wait for the slowest.
class Source {
 public:
  /// A file, or a stretch of one.
  struct Part {
    std::string name;
    /// The lines of the file before this part, if any. Only a message needs them, so they are counted then.
    std::function<uint64_t()> lines_before;
    /// Its split has further parts after this one.
    bool more_follow = false;
    /// Its offset in the file.
    uint64_t begin = 0;
  };

  /// The records behind the first `after` are shown as `name:first`, `name:first+1` and so on.
  struct NamedRange {
    uint64_t after = 0;
    std::string name;
    uint64_t first = 1;
  };

  /// The silence of a split that has ended.
  static constexpr Duration kForever = Duration::max();

  /// Until a part begins, records are rows of the spout `id`.
  Source(size_t index, SourceNumbering numbering, std::string id)
      : index_(index), numbering_(numbering), id_(std::move(id)) {}

  /// The records that follow are the lines of this part.
  void begin(Part part);

  /// From now on windows wait for the splits that are added, which may be none.
  void use_splits();
  /// Gives its number. Throws a RunError if there are too many. A later run knows it by its `key`.
  size_t add_split(std::string name, std::string key);
  size_t most_splits() const { return numbering_.most_splits(); }
  /// The records that follow are of this split. The caller must then `begin` a part.
  void enter_split(size_t split) { split_ = split; }

  /// The records that follow are of this split, and are shown as `name:first`, `name:first+1` and so on.
  void continue_split(size_t split, const std::string& name, uint64_t first);
  /// The split has been looked at and has nothing to give. It counts as silent from the first such look since
  /// its last record until the latest, so a quiet split must be looked at again and again.
  void note_quiet(size_t split, Instant now);
  void end_split(size_t split) { splits_[split].silence = kForever; }

  /// The origin of the first of the next `count` records.
  Origin take(uint64_t count = 1) {
    taken_ += count;
    if (count > 0 && split_ < splits_.size()) splits_[split_] = {};
    return {numbering_.number(index_, split_), taken_ - count + 1, !more_follow_};
  }
  uint64_t taken() const { return taken_; }

  /// How far a split is in event time, as far as has been heard from downstream: before all time at first,
  /// and on a cluster. A reader that goes on with the earliest keeps the fewest windows open.
  int64_t time_of(size_t split) const;
  /// Tells the other sources of the same windows how far this one is; after all time if they need not wait.
  void tell_time(int64_t time) { told_time_ = time; }
  /// The least that they have told.
  int64_t time_of_peers() const;

  /// For the engine. Any thread may call the first three.
  void note_time(size_t split, int64_t time);
  std::string name_of(size_t split) const;
  std::string key_of(size_t split) const;
  void add_peer(const Source& peer) { peers_.push_back(&peer); }
  bool uses_splits() const { return uses_splits_; }
  std::vector<Duration> silences() const;

  /// `file:line`. Any thread may ask.
  std::string place(uint64_t position) const;
  /// What another process must `learn` to place the records in this range. Counting the lines before a part
  /// would read its file once more, so such a part is named by its offset.
  std::vector<NamedRange> named_ranges(uint64_t first, uint64_t last) const;
  void learn(std::span<const NamedRange> named_ranges, uint64_t last);

 private:
  struct Split {
    std::optional<Instant> quiet_since;
    Duration silence{};
  };

  /// What other threads may ask of a split.
  struct Label {
    std::string name;
    std::string key;
    int64_t time = INT64_MIN;
  };

  struct Stretch {
    /// The number of records before it.
    uint64_t after;
    Part part;
    /// The number that its first record is shown with, unless the part counts the lines before it.
    uint64_t first = 1;
  };

  void add(Stretch stretch);

  size_t index_;
  SourceNumbering numbering_;
  std::string id_;
  uint64_t taken_ = 0;
  bool more_follow_ = false;
  bool uses_splits_ = false;
  std::vector<Split> splits_{1};
  size_t split_ = 0;
  std::vector<const Source*> peers_;
  std::atomic<int64_t> told_time_ = INT64_MAX;

  mutable std::mutex mutex_;
  std::vector<Label> labels_;
  /// The latest ones.
  std::deque<Stretch> stretches_;
};

}  // namespace storm
