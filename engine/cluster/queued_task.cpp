#include "engine/cluster/queued_task.h"

namespace storm::cluster {

QueuedTask::QueuedTask(Environment& environment, TaskAddress address)
    : clock_(environment.clock),
      address_(address),
      task_(make_task(environment, address.component, address.task)) {}

TaskStats QueuedTask::stats() const {
  TaskStats stats = task_->stats();
  stats.busy = busy_ + stats.busy_elsewhere;
  return stats;
}

void QueuedTask::give(Message message, std::optional<Receipt> receipt) {
  queue_.push_back({std::move(message), receipt, clock_.now()});
}

Coroutine QueuedTask::flush() {
  queue_.push_back({.arrived = clock_.now(), .flushes = true});
  for (const uint64_t through = processed_ + queue_.size(); processed_ < through || task_->will_flush();)
    co_await Pause::yield();
}

bool QueuedTask::is_ready(Instant now) const {
  if (!queue_.empty() && (!pause_ || pause_->reason == Pause::Reason::Input)) return true;
  return pause_ &&
         (woken_ || pause_->reason == Pause::Reason::Yield || now >= pause_->until.value_or(Instant::max()));
}

void QueuedTask::hand_over(Instant now) {
  std::vector<Message> messages;
  in_hand_ = !queue_.empty();
  if (in_hand_) {
    Item& item = queue_.front();
    if (item.flushes) task_->flush_next();
    if (item.message.marker || item.message.rows.size > 0) messages.push_back(std::move(item.message));
  }
  task_->receive(std::move(messages), queue_.size() > 1 ? queue_[1].arrived : now);
}

void QueuedTask::run(std::vector<Envelope>& outbox, std::vector<Receipt>& receipts) {
  woken_ = false;
  if (pause_) {
    if (pause_->reason == Pause::Reason::Input) hand_over(clock_.now());
    if (pause_->reason == Pause::Reason::Busy) busy_ += clock_.now() - paused_at_;
    const Duration start = thread_time();
    pause_ = task_->run(outbox);
    busy_ += thread_time() - start;
    paused_at_ = clock_.now();
  }
  const bool is_through = pause_ ? in_hand_ && pause_->reason == Pause::Reason::Input : !queue_.empty();
  if (!is_through) return;
  if (const std::optional<Receipt>& receipt = queue_.front().receipt) receipts.push_back(*receipt);
  queue_.pop_front();
  in_hand_ = false;
  ++processed_;
}

}  // namespace storm::cluster
