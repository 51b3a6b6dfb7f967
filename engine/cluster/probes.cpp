#include "engine/cluster/probes.h"

#include <algorithm>
#include <numeric>

namespace storm::cluster {
namespace {

std::vector<size_t> storm_tasks_of(const StormComponent& bolt) {
  std::vector<size_t> storm_tasks(bolt.storm_tasks);
  std::iota(storm_tasks.begin(), storm_tasks.end(), bolt.first_storm_task);
  return storm_tasks;
}

}  // namespace

std::string Probes::payload_of(Question question, std::string_view details) const {
  ByteWriter out;
  out.put_count(static_cast<uint8_t>(PayloadKind::Probe));
  out.put_count(static_cast<uint8_t>(question));
  out.put_count(spout_);
  out.put_bytes(details);
  return out.take();
}

Coroutine Probes::poll(std::vector<size_t>& storm_tasks, std::string payload) {
  std::vector<std::pair<size_t, uint64_t>> asked;
  for (const size_t storm_task : std::exchange(storm_tasks, {})) {
    asked.emplace_back(storm_task, send_(storm_task, payload));
    answers_[asked.back().second] = std::nullopt;
  }
  for (const auto& [storm_task, message] : asked) {
    while (!answers_.at(message).has_value()) co_await Pause::yield();
    if (answers_.extract(message).mapped() == false) storm_tasks.push_back(storm_task);
  }
}

void Probes::take_outcome(uint64_t message, bool failed) {
  if (const auto answer = answers_.find(message); answer != answers_.end()) answer->second = !failed;
}

Coroutine Probes::ask(const StormComponent& bolt, Question question, std::string details) {
  for (std::vector<size_t> storm_tasks = storm_tasks_of(bolt); !storm_tasks.empty();) {
    // A receiver must learn of rows that it has lost before it answers for them.
    repeat_markers_();
    co_await poll(storm_tasks, payload_of(question, details));
  }
}

Coroutine Probes::compare(const StormComponent& bolt, Figure figure, int64_t bound, bool& within) {
  ByteWriter details;
  details.put_count(static_cast<uint8_t>(figure));
  details.put_int(bound);
  std::vector<size_t> unsure = storm_tasks_of(bolt);
  for (within = true; !unsure.empty() && within;) {
    co_await poll(unsure, payload_of(Question::AtMost, details.bytes()));
    std::vector<size_t> not_above = unsure;
    co_await poll(not_above, payload_of(Question::Above, details.bytes()));
    within = not_above.size() == unsure.size();
  }
}

Coroutine Probes::learn(const StormComponent& bolt, Figure figure, int64_t& value) {
  repeat_markers_();
  int64_t low = INT64_MIN;
  int64_t high = INT64_MAX;
  // Steps away from the guess double until one oversteps, and from then on the range is halved.
  for (int64_t bound = std::min(value, high - 1), step = 1; low < high;
       step += std::min(step, INT64_MAX - step)) {
    bool within = false;
    co_await compare(bolt, figure, bound, within);
    if (within) {
      high = bound;
    } else {
      low = bound + 1;
    }
    if (__builtin_add_overflow(bound, within ? -step : step, &bound) || bound < low || bound >= high)
      bound = std::midpoint(low, high);
  }
  value = high;
}

}  // namespace storm::cluster
