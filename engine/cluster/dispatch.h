#pragma once

#include <deque>
#include <mutex>

#include "engine/cluster/delivery.h"
#include "engine/cluster/links.h"
#include "engine/cluster/process_context.h"

namespace storm::cluster {

/// Passes the members' output and the coordinator's own on to `submit --wait`, one delivery at a time, and
/// remembers the latest warnings.
class Dispatch {
 public:
  explicit Dispatch(const ProcessContext& process) : process_(process) {}

  /// The member is told once it is printed, unless the epoch is over by then.
  void add(Delivery delivery, size_t member, uint64_t epoch);
  /// Any thread may call it.
  void log(const LogEntry& entry);
  void sum_up(Summary summary) { next_.summary = std::move(summary); }

  /// The links are null until the process has joined an epoch.
  void step(Links* links);
  void note_printed() { is_printed_ = true; }
  bool is_idle() const { return next_.empty() && !under_way_; }
  const std::deque<std::string>& warnings() const { return warnings_; }

 private:
  using Senders = std::vector<std::pair<size_t, uint64_t>>;

  void add_line(std::string line);
  static void confirm(const Senders& senders, Links* links);

  const ProcessContext& process_;
  std::mutex mutex_;
  std::vector<std::string> logged_;
  Delivery next_;
  Senders of_next_;
  std::optional<Senders> under_way_;
  bool is_printed_ = false;
  std::deque<std::string> warnings_;
};

}  // namespace storm::cluster
