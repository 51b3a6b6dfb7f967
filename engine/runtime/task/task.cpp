#include "engine/runtime/task/task.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "engine/base/errors.h"
#include "engine/base/text.h"

namespace storm {
namespace {

constexpr size_t kBatchBytes = 256 * kKiB;

/// A batch that is shared out among many tasks is made larger, so that each share is still worth a message. A
/// spout's is if they can all work at once: then each gets a whole one.
size_t batch_scale(const Environment& environment, const Component& component) {
  const Plan& plan = environment.plan;
  size_t widest = 1;
  for (const size_t output : component.outputs) {
    const Edge& edge = plan.edges[output];
    if (edge.routing() != GroupingType::Forward) widest = std::max(widest, plan.components[edge.to].tasks);
  }
  const size_t at_once = component.is_spout() ? std::min(widest, environment.threads) / component.tasks : 1;
  return std::max(at_once, std::clamp<size_t>(widest / 4, 1, 8));
}

/// A bolt that holds tuples has acked them by the time it emits, and a spout's bad record begins no tree.
bool leaves_trees(const Component& component, const StreamSpec& stream) {
  if (!component.emits_tracked()) return component.any_tracked;
  return component.is_spout() && component.traits().rejects && stream.name == kErrorsStream;
}

Output make_output(const Environment& environment, const Component& component) {
  const size_t scale = batch_scale(environment, component);
  std::vector<Emitter> emitters;
  emitters.reserve(component.streams().size());
  for (const StreamSpec& stream : component.streams()) {
    emitters.emplace_back(Emitter::Shape{
        .width = stream.schema.size(),
        .direct = stream.direct,
        .with_origins = component.carries_origins[emitters.size()],
        .loose = leaves_trees(component, stream),
        .stamp = component.stamps.empty() ? Stamp::AsEmitted : component.stamps[emitters.size()],
        .ordinal_bits = component.ordinal_bits,
        .batch_rows = scale * message_rows(environment.plan.config),
        .batch_bytes = scale * kBatchBytes});
  }
  return Output(std::move(emitters));
}

TopologyContext::Tasks task_ids_of(const Component& component) {
  return {component.first_task_id, component.hidden ? 0 : component.tasks};
}

/// A task that merely asked last may be named, but the one that grows is the likeliest to.
[[noreturn]] void out_of_memory(const Component& component) {
  std::string_view remedy = "look for the bolt that keeps the most keys or rows";
  if (component.options.has("memory")) {
    remedy = R"(lower its "memory", so that it spills to disk sooner)";
  } else if (component.keying()) {
    remedy = R"(give it a "memory", past which it spills to disk)";
  } else if (component.traits().keeps == Keeps::Variables) {
    remedy = "have it keep less in its variables";
  }
  throw RunError(fmt::format("out of memory in the {} {}; give the run more memory, or {}",
                             component.spec->name, quote(component.id), remedy));
}

/// Has the exception that is being handled name the component.
[[noreturn]] void rethrow_from(const Component& component) try {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    out_of_memory(component);
  }
} catch (RunError& error) {
  if (error.component.empty()) error.component = component.id;
  throw;
}

}  // namespace

Task::Task(Environment& environment, size_t component, size_t index)
    : environment_(environment),
      position_(component),
      component_(environment.plan.components[component]),
      cost_(environment.clock.is_virtual() ? component_.cost : Duration()),
      out_(make_output(environment, component_)),
      context_(environment, component, index, out_, stats_, std::bind_front(&Task::send_now, this)),
      announced_{.rounds = std::vector<Round>(component_.watched_sources.size())} {
  for (const size_t edge : component_.all_outputs()) outlets_.emplace_back(environment, edge, context_);
}

void Task::pace(std::span<const size_t> rows) {
  for (size_t stream = 0; stream < rows.size(); ++stream) out_.stream(stream).set_paced_rows(rows[stream]);
}

std::optional<Pause> Task::run(std::vector<Envelope>& outbox) try {
  outbox_ = &outbox;
  if (!life_) {
    life_ = live();
  } else if (!life_->done()) {
    life_->resume();
  }
  const bool done = life_->done();
  // In order, so that a record that a custom grouping rejects still leaves on `errors`, which is last.
  for (size_t stream = 0; stream < out_.stream_count(); ++stream) send_emitted(stream);
  context_.tracker().commit(outbox);
  Marker marker = progress(!done && life_->pause().reason == Pause::Reason::Idle);
  marker.end = done;
  if (done) marker.rounds.clear();
  const bool stops = marker.barrier != announced_.barrier;
  if (marker != announced_) {
    for (Outlet& outlet : outlets_) outlet.send(marker, context_.now(), outbox);
    announced_ = std::move(marker);
  }
  if (done) return std::nullopt;
  Pause pause = life_->pause();
  // What a spout waits for is no reason to run it past the barrier.
  if (stops && component_.is_spout()) return Pause::yield();
  if (pause.reason == Pause::Reason::Idle || pause.reason == Pause::Reason::Input)
    pause.until = earlier(pause.until, next_progress());
  return pause;
} catch (...) {
  rethrow_from(component_);
}

void Task::send_emitted(size_t stream, std::optional<TaskId> receiver) {
  Emitter& emitter = out_.stream(stream);
  const size_t count = emitter.size();
  if (count == 0) return;
  number_rows(emitter);
  send(stream, {emitter.take(), 0, count}, receiver);
}

void Task::send(size_t stream, const Slice& rows, std::optional<TaskId> receiver) {
  flood_watch_.check(Rows(rows, 0), component_.streams()[stream].schema.windowed);
  if (environment_.tap) environment_.tap(position_, stream, Rows(rows, 0), context_.now());
  note_sent(stream, Rows(rows, 0));
  stats_.emitted += rows.size;
  if (component_.is_spout()) charged_ += cost_ * static_cast<int64_t>(rows.size);
  const size_t first = outbox_->size();
  for (Outlet& outlet : outlets_) {
    const bool is_meant =
        !receiver || outlet.receiver().keeps_time_for || task_ids_of(outlet.receiver()).contains(*receiver);
    if (outlet.stream() != stream || !is_meant) continue;
    stats_.transferred += outlet.send(rows, context_.now(), *outbox_);
  }
  if (!component_.emits_tracked()) return;
  for (Envelope& envelope : std::span(*outbox_).subspan(first)) context_.tracker().hold(envelope.message);
}

std::vector<TaskId> Task::send_now(size_t stream, std::span<const Value> row, Origin origin,
                                   std::optional<TaskId> receiver) {
  send_emitted(stream);
  if (receiver) {
    const auto has_it = [&](const Outlet& outlet) {
      return task_ids_of(outlet.receiver()).contains(*receiver);
    };
    const TaskId first_id = std::ranges::find_if(outlets_, has_it)->receiver().first_task_id;
    out_.stream(stream).emit_direct(static_cast<uint32_t>(*receiver - first_id), row, origin);
  } else {
    out_.stream(stream).emit(row, origin);
  }
  const size_t first = outbox_->size();
  send_emitted(stream, receiver);
  std::vector<TaskId> receivers;
  for (const Envelope& envelope : std::span(*outbox_).subspan(first)) {
    const Component& component = environment_.plan.components[envelope.component];
    if (!component.hidden) receivers.push_back(component.first_task_id + static_cast<TaskId>(envelope.task));
  }
  return receivers;
}

void Task::save(StateWriter& state) try {
  state.put_flag(has_ended());
  save_work(state);
} catch (...) {
  rethrow_from(component_);
}

void Task::restore(StateReader& state) try {
  const bool ended = state.flag();
  const SavedBy& by = state.saved_by();
  const bool is_anothers = by.tasks == component_.tasks && by.task != context_.task_index();
  // A timekeeper may be given the state of others, and ends again with its input.
  if (ended && !is_anothers && !component_.keeps_time_for) life_ = Coroutine();
  restore_work(state, ended);
} catch (...) {
  rethrow_from(component_);
}

SavedProgress SavedProgress::read(StateReader& state, bool is_spout) {
  SavedProgress progress{state.flag()};
  if (is_spout) {
    state.flag();
  } else {
    for (size_t inputs = state.length(); inputs > 0; --inputs) progress.ended_inputs.insert(state.count());
  }
  return progress;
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

std::unique_ptr<Task> make_task(Environment& environment, size_t component, size_t index) try {
  const Component& planned = environment.plan.components[component];
  if (planned.keeps_time_for) return make_timekeeper_task(environment, component, index);
  return (planned.is_spout() ? make_spout_task : make_bolt_task)(environment, component, index);
} catch (...) {
  rethrow_from(environment.plan.components[component]);
}

}  // namespace storm
