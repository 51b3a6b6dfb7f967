#pragma once

#include <deque>

#include "engine/cluster/incoming.h"
#include "engine/runtime/task/task.h"

namespace storm::cluster {

/// One of a StormTask's Tasks, with its queue and what it waits for. It is given one message at a time, so
/// that it is known when each has been processed.
class QueuedTask {
 public:
  QueuedTask(Environment& environment, TaskAddress address);

  TaskAddress address() const { return address_; }
  Task& task() { return *task_; }
  bool has_ended() const { return !pause_; }
  TaskStats stats() const;

  void give(Message message, std::optional<Receipt> receipt = {});
  /// Pauses until the bolt has processed all that it has been given, and has been flushed. Its caller must be
  /// resumed after every turn, and then finds it just flushed.
  Coroutine flush();

  /// Ends its pause.
  void wake() { woken_ = true; }
  bool is_ready(Instant now) const;
  /// What it waits for, unless it is ready or has ended.
  const std::optional<Pause>& pause() const { return pause_; }
  /// Gives it a turn, and adds the receipts of the messages that it is through with.
  void run(std::vector<Envelope>& outbox, std::vector<Receipt>& receipts);

 private:
  struct Item {
    Message message;
    std::optional<Receipt> receipt;
    Instant arrived;
    bool flushes = false;
  };

  void hand_over(Instant now);

  const Clock& clock_;
  TaskAddress address_;
  std::unique_ptr<Task> task_;
  std::optional<Pause> pause_ = Pause::yield();
  Instant paused_at_{};
  bool woken_ = false;
  Duration busy_{};
  /// The first is the task's while it is `in_hand_`.
  std::deque<Item> queue_;
  bool in_hand_ = false;
  uint64_t processed_ = 0;
};

}  // namespace storm::cluster
