#pragma once

#include <memory>
#include <vector>

#include "engine/routing/router.h"
#include "engine/runtime/progress/message.h"
#include "engine/runtime/task/environment.h"

namespace storm {

/// One task's end of one edge: it routes rows and addresses the messages.
class Outlet {
 public:
  Outlet(const Environment& environment, size_t edge, Context& sender);

  size_t stream() const { return edge_->stream; }
  const Component& receiver() const { return *receiver_; }

  /// Takes the workers of both ends from the plan, or from a copy of it with other executors.
  void place(const Plan& placed, Context& sender);

  /// Gives the number of copies that count as transferred.
  uint64_t send(const Slice& rows, Instant now, std::vector<Envelope>& outbox);
  /// Unless it has nothing new for this receiver.
  void send(Marker marker, Instant now, std::vector<Envelope>& outbox);

 private:
  /// For a timekeeper: the times alone, each to the task of its source.
  void route_times(const Rows& rows, std::vector<Parcel>& parcels) const;
  Envelope address(size_t task, Instant now) const;

  const Acker* acker_;
  SourceNumbering numbering_;
  const Edge* edge_;
  const Component* receiver_;
  size_t sender_task_;
  /// By receiving task: whether it is in another worker.
  std::vector<bool> remote_;
  uint32_t channel_;
  size_t most_rows_;
  std::unique_ptr<Router> router_;
  std::shared_ptr<const Marker> last_marker_;
};

/// The task of a timekeeper that follows a source.
inline size_t timekeeper_task_of(const Component& timekeeper, size_t source) {
  return (source - timekeeper.watched_sources.front()) % timekeeper.tasks;
}

/// The most tuples in one message.
inline size_t message_rows(const Config& config) {
  return std::min(config.batch_size, config.receive_buffer_size);
}

}  // namespace storm
