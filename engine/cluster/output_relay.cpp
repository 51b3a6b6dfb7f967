#include "engine/cluster/output_relay.h"

namespace storm::cluster {
namespace {

constexpr size_t kMostReportBytes = 8 * kMiB;

}  // namespace

void Reporter::print(std::string_view rows) {
  const std::scoped_lock lock(mutex_);
  if (next_.empty()) news_.raise();
  next_.rows += rows;
}

void Reporter::log(const std::string& line) {
  const std::scoped_lock lock(mutex_);
  if (next_.empty()) news_.raise();
  next_.lines.push_back(line);
}

void Reporter::sum_up(Summary summary) {
  const std::scoped_lock lock(mutex_);
  next_.summary = std::move(summary);
}

bool Reporter::is_full() const {
  const std::scoped_lock lock(mutex_);
  return next_.rows.size() >= kMostReportBytes;
}

void Reporter::send() {
  const std::scoped_lock lock(mutex_);
  news_.lower();
  if (next_.empty() || stored_ < sent_) return;
  const Report report = std::exchange(next_, {});
  for (const std::string& line : report.lines) worker_.log(line);
  ++sent_;
  if (awaited_) return worker_.store(report.bytes());
  if (!report.rows.empty()) worker_.log(report.rows);
  ++stored_;
}

Work Reporter::until_stored() {
  send();
  std::unique_lock lock(mutex_);
  const uint64_t last = sent_ + (next_.empty() ? 0 : 1);
  lock.unlock();
  while (stored_ < last) co_await Pause::yield();
}

}  // namespace storm::cluster
