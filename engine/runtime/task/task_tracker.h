#pragma once

#include "engine/runtime/progress/message.h"
#include "engine/runtime/task/environment.h"
#include "engine/stats/stats.h"

namespace storm {

/// Gathers what a task holds and releases during a turn, so that the acker is locked once for all of it.
class TaskTracker final : public Tracker {
 public:
  TaskTracker(Environment& environment, const Component& component, size_t index, TaskStats& stats);

  bool tracks(Origin origin) const override;
  void hold(Origin origin) override { changes_.held.push_back(origin); }
  void ack(Origin origin) override;
  void fail(Origin origin) override;
  void drop(Origin origin) override;
  Origin join(std::span<const Origin> trees) override;
  void open(Origin record) override;
  std::vector<Outcome> take_outcomes() override;
  size_t pending() const override { return pending_; }
  size_t room() const override { return most_pending_ - std::min(pending_, most_pending_); }

  /// Has a message hold the trees of its rows until `release`.
  void hold(Message& message);
  void release(const Message& message);
  /// Ends a turn whose rows are all in the outbox, and wakes the spouts of the trees that it ended.
  void commit(std::vector<Envelope>& outbox);

 private:
  Environment& environment_;
  size_t source_;
  size_t most_pending_;
  TaskStats& stats_;
  size_t pending_ = 0;
  Acker::Changes changes_;
  Buffer<Origin> distinct_;
};

}  // namespace storm
