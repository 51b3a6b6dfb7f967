#include "engine/runtime/task.h"

#include <algorithm>

namespace storm {
namespace {

constexpr size_t kBatchBytes = 256 * kKiB;

/// A batch that is shared out among many tasks is made larger, so that each share is still worth a message.
size_t batch_scale(const Plan& plan, const Component& component) {
  size_t widest = 1;
  for (const size_t output : component.outputs) {
    const Edge& edge = plan.edges[output];
    if (edge.grouping.type != GroupingType::Forward)
      widest = std::max(widest, plan.components[edge.to].tasks);
  }
  return std::clamp<size_t>(widest / 4, 1, 8);
}

Output make_output(const Plan& plan, const Component& component) {
  const size_t scale = batch_scale(plan, component);
  std::vector<Emitter> emitters;
  for (const StreamSpec& stream : component.blueprint.streams) {
    emitters.emplace_back(Emitter::Layout{.width = stream.schema.size(),
                                          .direct = stream.direct,
                                          .with_origins = component.carries_origins[emitters.size()],
                                          .batch_rows = scale * message_rows(plan.config),
                                          .batch_bytes = scale * kBatchBytes});
  }
  return Output(std::move(emitters));
}

}  // namespace

Task::Task(Environment& environment, size_t component, size_t index)
    : component_(environment.plan.components[component]),
      cost_(environment.clock.is_virtual() ? component_.cost : Duration()),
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
  Marker marker = progress(!done && life_->pause().reason == Pause::Reason::Idle);
  marker.end = done;
  if (done) marker.rounds.clear();
  if (marker != announced_) {
    for (const Outlet& outlet : outlets_) outlet.send(marker, context_.now(), outbox);
    announced_ = std::move(marker);
  }
  if (done) return std::nullopt;
  Pause pause = life_->pause();
  if (pause.reason == Pause::Reason::Idle) pause.until = earlier(pause.until, next_progress());
  return pause;
}

void Task::send_rows(std::vector<Envelope>& outbox) {
  // In order, so that a record that a custom grouping rejects still leaves on `errors`, which is last.
  for (size_t stream = 0; stream < out_.stream_count(); ++stream) {
    if (out_.stream(stream).size() == 0) continue;
    const std::shared_ptr<const Batch> batch = out_.stream(stream).take();
    stats_.emitted += batch->size;
    if (component_.is_spout()) charged_ += cost_ * static_cast<int64_t>(batch->size);
    for (Outlet& outlet : outlets_) {
      if (outlet.stream() == stream) stats_.transferred += outlet.send(batch, context_.now(), outbox);
    }
  }
}

void Task::relocate(const Plan& placed) {
  for (Outlet& outlet : outlets_) outlet.place(placed, context_);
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
