#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "engine/api/state.h"
#include "operators/kit/sort/record_list.h"

namespace storm {

/// Records in the order of their keys, and how far they have been read.
struct SortedRun {
  explicit SortedRun(SpillStore& store) : records(std::make_shared<RecordList>(store)) {}

  /// Of a run that has not ended.
  size_t passed_bytes() const { return started ? reader.passed_bytes() : 0; }

  std::shared_ptr<RecordList> records;
  /// All of the records, once a checkpoint has asked for them.
  std::shared_ptr<const Blob> blob;
  RecordList::Reader reader;
  bool started = false;
  bool ended = false;
  /// How many merges its records have been through.
  size_t level = 0;
};

/// Reads runs as one, each from where it stands. Of equal keys, those of an earlier run come first.
///
/// It is a tree of losers: each node holds the run that lost the match there, so the next record costs one
/// comparison a level, and that of two numbers unless keys are longer than their prefixes.
class RunMerger {
 public:
  using More = std::function<std::shared_ptr<RecordList>()>;

  RunMerger() = default;
  /// With `more`, a run that ends goes on with the records that that gives, until it gives null.
  RunMerger(std::span<const std::unique_ptr<SortedRun>> runs, bool long_keys, More more = {});

  bool empty() const { return front_ == nullptr; }
  /// Valid until `pop`.
  const Record& front() const { return front_->reader.record(); }
  uint64_t front_prefix() const { return winner_.prefix; }
  void pop();

 private:
  struct Player {
    uint64_t prefix;
    /// The position of its run, with kEnded once that has no more.
    uint64_t run;
  };

  static constexpr uint64_t kEnded = uint64_t{1} << 63;

  Player player(size_t run) const;
  bool beats(const Player& one, const Player& other) const;
  Player play(size_t node);
  void crown(Player winner);
  void go_on(SortedRun& run);

  std::vector<SortedRun*> runs_;
  /// The children of node i are 2i and 2i + 1, and run r is the leaf `losers_.size() + r`. That size is
  /// a power of two, since a climb whose length varies is mispredicted.
  std::vector<Player> losers_;
  Player winner_{};
  SortedRun* front_ = nullptr;
  bool long_keys_ = false;
  More more_;
};

}  // namespace storm
