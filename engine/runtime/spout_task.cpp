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

 private:
  Work live() override {
    while (context_.now() < component_.start_delay) co_await Pause::until_time(component_.start_delay);
    co_await spout_->run(source_, out_);
  }

  Marker progress() const override {
    if (component_.watched_sources.empty()) return {};
    // Nothing of the spout's other tasks comes this way.
    Marker marker{.rounds = std::vector<Round>(component_.tasks, kLastRound)};
    marker.rounds[context_.task_index()] = source_.taken();
    return marker;
  }

  Source& source_;
  std::unique_ptr<Spout> spout_;
};

}  // namespace

std::unique_ptr<Task> make_spout_task(Environment& environment, size_t component, size_t index) {
  return std::make_unique<SpoutTask>(environment, component, index);
}

}  // namespace storm
