#pragma once

#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "engine/api/context.h"
#include "engine/api/transaction.h"
#include "operators/kit/kafka/bookmark.h"
#include "operators/kit/kafka/metadata_poller.h"
#include "operators/kit/kafka/opening.h"
#include "operators/kit/kafka/window_note.h"

namespace storm::kafka {

/// Has a transaction commit a task's partitions to a consumer group, if both are on one cluster.
void enlist_offsets(const std::string& group, const Bookmark& bookmark, Transaction& transaction);

/// Commits a task's partitions to its consumer group. A failure is only warned of: the next commit makes up
/// for it, or else some messages are read again.
class Group final : public WindowKeeper {
 public:
  /// The positions are the task's own, by split, which `resume` moves back.
  Group(std::string name, const Consumer& consumer, const Opening& opening, const MetadataPoller& poller,
        std::vector<Position>& positions, Context& context);

  /// For a run with a checkpoint, or with no windows. Any thread may call it.
  void commit(std::span<const Position> positions);
  /// Of a partition that has been added.
  void add_split(Extent extent);
  bool keeps_windows() const { return blank_.has_value(); }

  Resumption resume(std::span<const WindowedBolt> bolts) override;
  bool is_behind() const override;
  void commit_settled(StateReader& settled, StateReader& read,
                      std::span<const WindowProgress> bolts) override;
  void commit_end(StateReader& read, std::span<const WindowProgress> bolts) override;

 private:
  /// Changes the note of each split that has been read, and commits them.
  template <typename Change>
  void commit_notes(std::span<const Position> read, Change change);
  void send(Commits offsets);

  std::string name_;
  const Consumer& consumer_;
  const Opening& opening_;
  const MetadataPoller& poller_;
  std::vector<Position>& positions_;
  Context& context_;
  /// What a new split's note begins as. Set by `resume`.
  std::optional<WindowNote> blank_;
  std::mutex notes_mutex_;
  std::vector<WindowNote> notes_;
  std::mutex sending_;
  Commits sent_;
  /// Until when the brokers are taken to have that, and until when a commit that failed may yet arrive.
  SurveyClock::time_point trusted_until_;
  SurveyClock::time_point doubted_until_;
};

}  // namespace storm::kafka
