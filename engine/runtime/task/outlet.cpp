#include "engine/runtime/task/outlet.h"

#include <algorithm>

#include "engine/runtime/progress/frontier.h"

namespace storm {

Outlet::Outlet(const Environment& environment, size_t edge, Context& sender)
    : acker_(&environment.acker),
      numbering_(environment.plan.numbering()),
      edge_(&environment.plan.edges[edge]),
      receiver_(&environment.plan.components[edge_->to]),
      sender_task_(sender.task_index()),
      channel_(channel_of(environment.plan, edge, sender_task_)),
      most_rows_(message_rows(environment.plan.config)) {
  place(environment.plan, sender);
}

void Outlet::place(const Plan& placed, Context& sender) {
  const size_t own = placed.components[edge_->from].executor_of(sender_task_).worker;
  std::vector<size_t> workers;
  remote_.clear();
  for (const ExecutorPlan& executor : placed.components[edge_->to].executors) {
    workers.insert(workers.end(), executor.tasks, executor.worker);
    remote_.insert(remote_.end(), executor.tasks, executor.worker != own && !receiver_->hidden);
  }
  const GroupingType type = edge_->routing();
  if (router_ && type != GroupingType::LocalOrShuffle) return;
  router_ = make_router(edge_->grouping, reachable_tasks(type, sender_task_, own, workers), sender);
}

void Outlet::route_times(const Rows& rows, std::vector<Parcel>& parcels) const {
  const bool forward = edge_->routing() == GroupingType::Forward;
  std::vector<std::shared_ptr<Batch>> batches(forward ? 1 : receiver_->tasks);
  const std::span<const Value> times = rows.column(*edge_->time_field);
  for (size_t row = 0; row < times.size(); ++row) {
    if (!is_time(times[row])) continue;
    Origin origin = rows.origin(row);
    if (origin.is_joint()) origin = acker_->record_of(origin);
    std::shared_ptr<Batch>& batch =
        batches[batches.size() == 1 ? 0 : timekeeper_task_of(*receiver_, numbering_.source_of(origin))];
    if (!batch) {
      batch = std::make_shared<Batch>();
      batch->columns.emplace_back().reserve(times.size());
      batch->origins.reserve(times.size());
    }
    batch->columns.front().push_back(times[row]);
    batch->origins.push_back(origin.loose());
    ++batch->size;
  }
  for (size_t task = 0; task < batches.size(); ++task) {
    if (batches[task])
      parcels.push_back({forward ? sender_task_ : task, {batches[task], 0, batches[task]->size}});
  }
}

Envelope Outlet::address(size_t task, Instant now) const {
  return {edge_->to,
          task,
          {.channel = channel_,
           .input = static_cast<uint32_t>(edge_->input),
           .sender = static_cast<uint32_t>(sender_task_),
           .remote = remote_[task],
           .sent = now}};
}

uint64_t Outlet::send(const Slice& rows, Instant now, std::vector<Envelope>& outbox) {
  std::vector<Parcel> parcels;
  if (edge_->time_field) {
    route_times(Rows(rows, 0), parcels);
  } else {
    router_->route(rows, parcels);
  }
  uint64_t copies = 0;
  for (const auto& [task, part] : parcels) {
    for (size_t done = 0; done < part.size; done += most_rows_) {
      outbox.push_back(address(task, now));
      outbox.back().message.rows = {part.batch, part.offset + done, std::min(most_rows_, part.size - done)};
    }
    copies += part.size;
  }
  return receiver_->hidden ? 0 : copies;
}

void Outlet::send(Marker marker, Instant now, std::vector<Envelope>& outbox) {
  if (receiver_->watched_sources.empty()) marker.rounds.clear();
  if (!edge_->stamped) marker.horizon = Horizon::before_all_time();
  if (receiver_->combines_for) marker.watermarks.clear();
  if (marker == (last_marker_ ? *last_marker_ : Marker())) return;
  last_marker_ = std::make_shared<const Marker>(std::move(marker));

  const bool forward = edge_->routing() == GroupingType::Forward;
  const size_t end = forward ? sender_task_ + 1 : receiver_->tasks;
  for (size_t task = forward ? sender_task_ : 0; task < end; ++task) {
    outbox.push_back(address(task, now));
    outbox.back().message.marker = last_marker_;
  }
}

}  // namespace storm
