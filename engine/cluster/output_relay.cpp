#include "engine/cluster/output_relay.h"

namespace storm::cluster {
namespace {

constexpr size_t kMostDeliveryBytes = 8 * kMiB;

}  // namespace

void OutputRelay::print(std::string_view rows) {
  const std::scoped_lock lock(mutex_);
  if (next_.empty()) news_.raise();
  next_.rows += rows;
}

void OutputRelay::log(const std::string& line) {
  const std::scoped_lock lock(mutex_);
  if (next_.empty()) news_.raise();
  next_.lines.push_back(line);
}

void OutputRelay::sum_up(Summary summary) {
  const std::scoped_lock lock(mutex_);
  next_.summary = std::move(summary);
}

bool OutputRelay::is_full() const {
  const std::scoped_lock lock(mutex_);
  return next_.rows.size() >= kMostDeliveryBytes;
}

void OutputRelay::send() {
  const std::scoped_lock lock(mutex_);
  news_.lower();
  if (next_.empty() || stored_ < sent_) return;
  const Delivery delivery = std::exchange(next_, {});
  for (const std::string& line : delivery.lines) worker_.log(line);
  ++sent_;
  if (awaited_) return worker_.store(delivery.bytes());
  if (!delivery.rows.empty()) worker_.log(delivery.rows);
  ++stored_;
}

Coroutine OutputRelay::until_stored() {
  send();
  std::unique_lock lock(mutex_);
  const uint64_t last = sent_ + (next_.empty() ? 0 : 1);
  lock.unlock();
  while (stored_ < last) co_await Pause::yield();
}

}  // namespace storm::cluster
