#include <algorithm>

#include "engine/runtime/task.h"

namespace storm {
namespace {

class SpoutTask final : public Task {
 public:
  SpoutTask(Environment& environment, size_t component, size_t index)
      : Task(environment, component, index),
        source_(environment.sources[component_.first_source + index]),
        spout_(component_.blueprint.make_spout(context_)) {}
  ~SpoutTask() override { life_.reset(); }

  void stop() override { life_ = Work(); }
  uint64_t backlog(Instant now) const override { return spout_->backlog(now); }

 private:
  Work live() override {
    while (context_.now() < component_.start_delay) co_await Pause::until_time(component_.start_delay);
    co_await spout_->run(source_, out_);
  }

  Marker progress(bool idle) override {
    if (component_.watched_sources.empty()) return {};
    const Instant now = context_.now();
    const bool gave_records = source_.taken() != round_.records;
    if (gave_records) round_ = {source_.taken()};
    if (gave_records || !idle) heard_at_ = now;
    for (const Duration period : component_.idle_periods) {
      if (now - heard_at_ >= period) round_.silence = std::max(round_.silence, period);
    }
    // Nothing of the spout's other tasks comes this way.
    Marker marker{.rounds = std::vector<Round>(component_.tasks, kLastRound)};
    marker.rounds[context_.task_index()] = round_;
    return marker;
  }

  std::optional<Instant> next_progress() const override {
    const auto period = std::ranges::upper_bound(component_.idle_periods, round_.silence);
    return period == component_.idle_periods.end() ? std::nullopt : std::optional(heard_at_ + *period);
  }

  Round round_;
  Instant heard_at_{};
  Source& source_;
  std::unique_ptr<Spout> spout_;
};

}  // namespace

std::unique_ptr<Task> make_spout_task(Environment& environment, size_t component, size_t index) {
  return std::make_unique<SpoutTask>(environment, component, index);
}

}  // namespace storm
