#pragma once

#include <deque>
#include <set>

#include "engine/cluster/links.h"
#include "engine/cluster/remote_trees.h"
#include "engine/runtime/schedule/dataflow.h"

namespace storm::cluster {

/// The network of a Storm task's dataflow. All that one turn has for a peer goes in one letter.
///
/// A marker takes the place of the last one on its channel if that has not left yet. It leaves with the next
/// rows for its peer, and alone only at a fixed rate for all peers together, unless it is a barrier or an
/// end. So what markers cost a task does not grow with its receivers; how late they come does.
class Channels final : public Network {
 public:
  Channels(Environment& environment, const TaskMap& task_map, size_t storm_task, Links& links);

  bool is_here(TaskAddress address) const override { return task_map_.storm_task_of(address) == own_; }
  void send(Envelope envelope) override;
  void give_credit(TaskAddress receiver, const Message& message, Allowance allowance) override;
  void report(TaskAddress address, const Standing& standing) override;

  /// A letter of Messages, after its kind.
  void take(size_t peer, ByteReader in, Dataflow& dataflow);
  /// After each turn: sends what is due.
  void post();
  /// When that is next, unless there is a turn before.
  std::optional<Instant> next_post() const;

 private:
  enum class Entry : uint8_t { Rows, Marker, Credit, Endings };
  using ChannelId = std::pair<TaskAddress, uint32_t>;

  struct Peer {
    std::optional<ByteWriter> letter;
    size_t stream = kControlStream;
    std::map<ChannelId, Message> markers;
    /// The last that each channel has had.
    std::map<ChannelId, uint64_t> barriers;
    bool is_in_line = false;
  };

  size_t edge_of(size_t receiver, const Message& message) const;
  ByteWriter& letter_to(size_t peer);
  ByteWriter& add_message(size_t peer, Entry entry, TaskAddress receiver, const Message& message);
  void add_markers(size_t peer);
  void send_letter(size_t peer);
  void take_rows_or_marker(size_t peer, Entry entry, ByteReader& in, Dataflow& dataflow);

  Environment& environment_;
  const TaskMap& task_map_;
  size_t own_;
  Links& links_;
  RemoteTrees trees_;
  std::map<size_t, Peer> peers_;
  /// Those whose letter has been begun.
  std::set<size_t> addressed_;
  /// Those that have only markers to get, and when the first of them may.
  std::deque<size_t> line_;
  Instant next_in_line_{};
};

}  // namespace storm::cluster
