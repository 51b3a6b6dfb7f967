#include "engine/cluster/roll_call.h"

#include <algorithm>

namespace storm::cluster {

RollCall::RollCall(const ProcessContext& process)
    : process_(process), heard_(process.task_map.storm_tasks()) {
  begin_epoch();
}

/// It goes by the clock, so that it is most likely past those of earlier coordinators.
void RollCall::begin_epoch() {
  epoch_ = std::max(epoch_ + 1, static_cast<uint64_t>(to_milliseconds(time_of_day())));
  for (const std::optional<Heard>& heard : heard_) {
    if (heard) call(heard->hello);
  }
}

void RollCall::call(const Hello& hello) const {
  ByteWriter out = begin_with(TupleKind::Call);
  out.put_count(epoch_);
  out.put_count(hello.life);
  process_.worker.emit(hello.storm_task, kControlStream, out.bytes());
}

void RollCall::take(Hello hello) {
  std::optional<Heard>& heard = heard_.at(hello.storm_task);
  const bool is_replaced = heard && heard->hello.life != hello.life;
  const bool is_ahead = hello.epoch > epoch_ || (!heard && hello.epoch == epoch_);
  epoch_ = std::max(epoch_, hello.epoch);
  heard = Heard{std::move(hello), time_of_day()};
  if (is_replaced || is_ahead) return begin_epoch();
  if (heard->hello.epoch < epoch_) call(heard->hello);
}

bool RollCall::is_complete() const {
  return std::ranges::all_of(heard_,
                             [&](const auto& heard) { return heard && heard->hello.epoch == epoch_; });
}

std::vector<std::string> RollCall::missing() const {
  constexpr Duration kLongestSilence = std::chrono::seconds(5);
  std::vector<std::string> ids;
  for (size_t storm_task = 0; storm_task < heard_.size(); ++storm_task) {
    const std::optional<Heard>& heard = heard_[storm_task];
    if (heard && heard->hello.epoch == epoch_ && time_of_day() - heard->at < kLongestSilence) continue;
    const std::string& id = process_.task_map.component_at(storm_task).id;
    if (ids.empty() || ids.back() != id) ids.push_back(id);
  }
  return ids;
}

Tally RollCall::tally() const {
  Tally tally;
  for (size_t storm_task = 0; storm_task < heard_.size(); ++storm_task) {
    const std::optional<Heard>& heard = heard_[storm_task];
    const bool has_counts = heard && heard->hello.epoch == epoch_ && !heard->hello.counts.empty();
    for (size_t next = 0; const TaskAddress address : process_.task_map.tasks_in(storm_task))
      tally.push_back({address, has_counts ? heard->hello.counts.at(next++) : TaskStats()});
  }
  std::ranges::sort(tally, {}, &TaskTally::address);
  return tally;
}

std::vector<size_t> RollCall::workers() const {
  std::map<std::string, size_t> numbers;
  return collect(heard_, [&](const std::optional<Heard>& heard) {
    return heard ? numbers.try_emplace(heard->hello.worker, numbers.size()).first->second : 0;
  });
}

}  // namespace storm::cluster
