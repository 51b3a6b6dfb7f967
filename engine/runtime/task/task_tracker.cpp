#include "engine/runtime/task/task_tracker.h"

#include <algorithm>

namespace storm {
namespace {

/// The origins without repeats of the one before. It has no branch, since runs are too short to predict.
void drop_repeats(std::span<const Origin> origins, Buffer<Origin>& distinct) {
  distinct.resize(origins.size());
  Origin* next = distinct.data();
  Origin last;
  for (const Origin origin : origins) {
    *next = origin;
    next += origin == last ? 0 : 1;
    last = origin;
  }
  distinct.resize(static_cast<size_t>(next - distinct.data()));
}

void append(Buffer<Origin>& to, std::span<const Origin> more) {
  to.resize(to.size() + more.size());
  std::ranges::copy(more, to.end() - std::ssize(more));
}

}  // namespace

TaskTracker::TaskTracker(Environment& environment, const Component& component, size_t index, TaskStats& stats)
    : environment_(environment),
      source_(component.first_source + index),
      most_pending_(environment.plan.config.max_spout_pending),
      stats_(stats) {}

bool TaskTracker::tracks(Origin origin) const {
  if (!origin.known() || origin.is_loose()) return false;
  return origin.is_joint() || environment_.spouts[environment_.numbering.source_of(origin)].tracks;
}

void TaskTracker::ack(Origin origin) {
  ++stats_.acked;
  changes_.released.push_back(origin);
}

void TaskTracker::fail(Origin origin) {
  ++stats_.failed;
  changes_.failed.push_back(origin);
  changes_.released.push_back(origin);
}

void TaskTracker::drop(Origin origin) {
  changes_.dropped.push_back(origin);
  changes_.released.push_back(origin);
}

Origin TaskTracker::join(std::span<const Origin> trees) {
  const Origin joint = environment_.acker.join(trees);
  changes_.released.push_back(joint);
  return joint;
}

void TaskTracker::open(Origin record) {
  changes_.held.push_back(record);
  changes_.released.push_back(record);
  stats_.max_pending = std::max<uint64_t>(stats_.max_pending, ++pending_);
}

std::vector<Outcome> TaskTracker::take_outcomes() {
  if (pending_ == 0) return {};
  Acker::Report report = environment_.acker.take_report(source_);
  const auto failed = static_cast<size_t>(std::ranges::count(report.outcomes, true, &Outcome::failed));
  const auto dropped = static_cast<size_t>(std::ranges::count(report.outcomes, true, &Outcome::dropped));
  stats_.failed += failed;
  stats_.acked += report.outcomes.size() - failed - dropped;
  stats_.complete_latency_s += to_seconds(report.latency);
  pending_ -= report.outcomes.size();
  return std::move(report.outcomes);
}

void TaskTracker::hold(Message& message) {
  const Slice& rows = message.rows;
  drop_repeats(std::span(rows.batch->origins).subspan(rows.offset, rows.size), distinct_);
  std::erase_if(distinct_, [&](Origin origin) { return !tracks(origin); });
  message.trees.assign(distinct_.begin(), distinct_.end());
  append(changes_.held, distinct_);
}

void TaskTracker::release(const Message& message) {
  append(changes_.released, message.trees);
}

void TaskTracker::commit(std::vector<Envelope>& outbox) {
  if (changes_.empty()) return;
  for (const size_t source : environment_.acker.apply(changes_, environment_.clock.now()))
    outbox.push_back({environment_.spouts[source].component, environment_.spouts[source].task, {}});
}

}  // namespace storm
