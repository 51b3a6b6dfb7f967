#include "engine/runtime/outlet.h"

#include <algorithm>

#include "engine/runtime/frontier.h"

namespace storm {

Outlet::Outlet(const Plan& plan, size_t edge, Context& sender)
    : edge_(&plan.edges[edge]),
      receiver_(&plan.components[edge_->to]),
      sender_task_(sender.task_index()),
      channel_(channel_of(plan, edge, sender_task_)),
      most_rows_(message_rows(plan.config)),
      watched_sources_(&plan.components[edge_->from].watched_sources) {
  if (edge_->time_field) times_.sightings.resize(watched_sources_->size());
  place(plan, sender);
}

void Outlet::place(const Plan& placed, Context& sender) {
  const size_t own = placed.components[edge_->from].executor_of(sender_task_).worker;
  std::vector<size_t> workers;
  remote_.clear();
  for (const ExecutorPlan& executor : placed.components[edge_->to].executors) {
    workers.insert(workers.end(), executor.tasks, executor.worker);
    remote_.insert(remote_.end(), executor.tasks, executor.worker != own && !receiver_->hidden);
  }
  const GroupingType type = edge_->grouping.type;
  if (router_ && type != GroupingType::LocalOrShuffle) return;
  router_ = make_router(edge_->grouping, reachable_tasks(type, sender_task_, own, workers), sender);
}

void Outlet::watch_times(const Batch& batch, size_t field) {
  const std::vector<size_t>& sources = *watched_sources_;
  auto source = sources.begin();
  for (size_t row = 0; row < batch.size; ++row) {
    const Value& value = batch.columns[field][row];
    if (!is_time(value)) continue;
    times_.earliest = std::min(times_.earliest, value.as_int());
    times_.latest = std::max(times_.latest, value.as_int());
    const Origin origin = batch.origins.empty() ? Origin() : batch.origins[row];
    if (!origin.known() || !origin.tells_time()) continue;
    if (source == sources.end() || *source != origin.source())
      source = std::ranges::find(sources, origin.source());
    if (source == sources.end()) continue;
    Sighting& sighting = times_.sightings[static_cast<size_t>(source - sources.begin())];
    if (value.as_int() > sighting.time) sighting = {value.as_int(), origin.position()};
  }
}

Envelope Outlet::address(size_t task, Instant now) const {
  return {edge_->to,
          task,
          {.channel = channel_,
           .input = static_cast<uint32_t>(edge_->input),
           .remote = remote_[task],
           .sent = now}};
}

uint64_t Outlet::send(const std::shared_ptr<const Batch>& batch, Instant now, std::vector<Envelope>& outbox) {
  if (edge_->time_field) watch_times(*batch, *edge_->time_field);
  std::vector<Parcel> parcels;
  router_->route({batch, 0, batch->size}, parcels);
  uint64_t copies = 0;
  for (const auto& [task, rows] : parcels) {
    for (size_t done = 0; done < rows.size; done += most_rows_) {
      outbox.push_back(address(task, now));
      outbox.back().message.rows = {rows.batch, rows.offset + done, std::min(most_rows_, rows.size - done)};
    }
    copies += rows.size;
  }
  return receiver_->hidden ? 0 : copies;
}

void Outlet::send(Marker marker, Instant now, std::vector<Envelope>& outbox) const {
  if (edge_->time_field) marker.times = times_;
  const auto shared = std::make_shared<const Marker>(std::move(marker));
  const bool forward = edge_->grouping.type == GroupingType::Forward;
  const size_t end = forward ? sender_task_ + 1 : receiver_->tasks;
  for (size_t task = forward ? sender_task_ : 0; task < end; ++task) {
    outbox.push_back(address(task, now));
    outbox.back().message.marker = shared;
  }
}

}  // namespace storm
