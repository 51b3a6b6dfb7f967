#include "engine/runtime/task.h"

namespace storm {
namespace {

Output make_output(const Plan& plan, const Component& component) {
  std::vector<Emitter> emitters;
  for (const StreamSpec& stream : component.blueprint.streams) {
    emitters.emplace_back(Emitter::Layout{.width = stream.schema.size(),
                                          .direct = stream.direct,
                                          .with_origins = component.carries_origins[emitters.size()],
                                          .batch_rows = message_rows(plan.config)});
  }
  return Output(std::move(emitters));
}

}  // namespace

Task::Task(Environment& environment, size_t component, size_t index)
    : component_(environment.plan.components[component]),
      out_(make_output(environment.plan, component_)),
      context_(environment, component, index, out_, stats_),
      announced_{.rounds = std::vector<Round>(component_.watched_sources.size())} {
  for (const size_t edge : component_.outputs) outlets_.emplace_back(environment.plan, edge, context_);
}

std::optional<Pause> Task::run(std::vector<Envelope>& outbox) {
  if (!life_) {
    life_ = live();
  } else if (!life_->done()) {
    life_->resume();
  }
  const bool done = life_->done();
  send_rows(outbox);
  Marker marker = done ? Marker{.end = true} : progress();
  if (marker != announced_) {
    const auto shared = std::make_shared<const Marker>(marker);
    for (const Outlet& outlet : outlets_) outlet.send(shared, context_.now(), outbox);
    announced_ = std::move(marker);
  }
  return done ? std::nullopt : std::optional(life_->pause());
}

void Task::send_rows(std::vector<Envelope>& outbox) {
  // In order, so that a record that a custom grouping rejects still leaves on `errors`, which is last.
  for (size_t stream = 0; stream < out_.stream_count(); ++stream) {
    if (out_.stream(stream).size() == 0) continue;
    const std::shared_ptr<const Batch> batch = out_.stream(stream).take();
    stats_.emitted += batch->size;
    for (Outlet& outlet : outlets_) {
      if (outlet.stream() == stream) stats_.transferred += outlet.send(batch, context_.now(), outbox);
    }
  }
}

bool Task::has_passed(const Component& spout) const {
  for (size_t i = 0; i < announced_.rounds.size(); ++i) {
    const size_t source = component_.watched_sources[i];
    const bool is_spouts = source >= spout.first_source && source < spout.first_source + spout.tasks;
    if (is_spouts && announced_.rounds[i] != kLastRound) return false;
  }
  return true;
}

}  // namespace storm
