#include "engine/cluster/dispatch.h"

#include <algorithm>

namespace storm::cluster {

void Dispatch::add(Delivery delivery, size_t member, uint64_t epoch) {
  next_.rows += delivery.rows;
  for (std::string& line : delivery.lines) add_line(std::move(line));
  of_next_.emplace_back(member, epoch);
}

void Dispatch::log(const LogEntry& entry) {
  const std::scoped_lock lock(mutex_);
  logged_.push_back(entry.text());
}

void Dispatch::add_line(std::string line) {
  constexpr size_t kMostWarnings = 10;
  if (line.starts_with("warning: ") && std::ranges::count(warnings_, line) == 0) warnings_.push_back(line);
  if (warnings_.size() > kMostWarnings) warnings_.pop_front();
  next_.lines.push_back(std::move(line));
}

void Dispatch::step(Links* links) {
  std::unique_lock lock(mutex_);
  for (std::string& line : std::exchange(logged_, {})) {
    process_.worker.log(line);
    add_line(std::move(line));
  }
  lock.unlock();
  if (!process_.start.awaited) {
    next_ = {};
    confirm(std::exchange(of_next_, {}), links);
  } else if (std::exchange(is_printed_, false)) {
    confirm(*under_way_, links);
    under_way_.reset();
  }
  if (under_way_ || next_.empty()) return;
  under_way_ = std::exchange(of_next_, {});
  ByteWriter out;
  std::exchange(next_, {}).write(out);
  process_.worker.deliver(out.bytes());
}

void Dispatch::confirm(const Senders& senders, Links* links) {
  for (const auto& [member, epoch] : senders) {
    if (links->epoch() == epoch) links->send(member, begin_with(LetterKind::Printed));
  }
}

}  // namespace storm::cluster
