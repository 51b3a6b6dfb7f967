#include "engine/cluster/output_relay.h"

namespace storm::cluster {
namespace {

constexpr size_t kMostDeliveryBytes = 8 * kMiB;

}  // namespace

void OutputRelay::print(std::string_view rows) {
  std::unique_lock lock(mutex_);
  has_room_.wait(lock, [&] { return is_closed_ || next_.rows.size() < kMostDeliveryBytes; });
  if (next_.empty()) process_.wakeup.raise();
  next_.rows += rows;
}

void OutputRelay::log(const std::string& line) {
  const std::scoped_lock lock(mutex_);
  if (next_.empty()) process_.wakeup.raise();
  next_.lines.push_back(line);
}

void OutputRelay::close() {
  const std::scoped_lock lock(mutex_);
  is_closed_ = true;
  has_room_.notify_all();
}

void OutputRelay::send_if_free() {
  if (printed_ == sent_) send();
}

void OutputRelay::send() {
  std::unique_lock lock(mutex_);
  if (next_.empty()) return;
  Delivery delivery = std::exchange(next_, {});
  has_room_.notify_all();
  lock.unlock();
  for (const std::string& line : delivery.lines) process_.worker.log(line);
  if (!process_.start.awaited) {
    if (!delivery.rows.empty()) process_.worker.log(std::exchange(delivery.rows, {}));
    std::erase_if(delivery.lines, [](const std::string& line) { return !line.starts_with("warning: "); });
    if (delivery.empty()) return;
  }
  ByteWriter out = begin_with(LetterKind::Output);
  delivery.write(out);
  links_.send(process_.task_map.coordinator(), std::move(out));
  ++sent_;
}

Coroutine OutputRelay::until_printed() {
  // What is held now is in the delivery after the one that is under way.
  for (const uint64_t under_way = sent_; printed_ < under_way;) co_await Pause::yield();
  send_if_free();
  for (const uint64_t last = sent_; printed_ < last;) co_await Pause::yield();
}

}  // namespace storm::cluster
