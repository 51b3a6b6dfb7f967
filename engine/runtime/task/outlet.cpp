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
      most_rows_(message_rows(environment.plan.config)),
      watched_sources_(&environment.plan.components[edge_->from].watched_sources) {
  if (edge_->time_field) times_.watermarks.resize(watched_sources_->size());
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
  const GroupingType type = edge_->grouping.type;
  if (router_ && type != GroupingType::LocalOrShuffle) return;
  router_ = make_router(edge_->grouping, reachable_tasks(type, sender_task_, own, workers), sender);
}

void Outlet::watch_times(const Rows& rows, size_t field) {
  const std::vector<size_t>& sources = *watched_sources_;
  auto source = sources.begin();
  const std::span<const Value> values = rows.column(field);
  for (size_t row = 0; row < values.size(); ++row) {
    const Value& value = values[row];
    if (!is_time(value)) continue;
    times_.earliest = std::min(times_.earliest, value.as_int());
    times_.latest = std::max(times_.latest, value.as_int());
    Origin origin = rows.origin(row);
    if (origin.is_joint()) origin = acker_->record_of(origin);
    if (!origin.known() || !origin.tells_time()) continue;
    if (source == sources.end() || *source != numbering_.source_of(origin))
      source = std::ranges::find(sources, numbering_.source_of(origin));
    if (source == sources.end()) continue;
    std::vector<SplitWatermark>& splits = times_.watermarks[static_cast<size_t>(source - sources.begin())];
    const size_t split = numbering_.split_of(origin);
    if (split >= splits.size()) splits.resize(split + 1);
    SplitWatermark& watermark = splits[split];
    if (value.as_int() > watermark.time) watermark = {value.as_int(), origin.position()};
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
  if (edge_->time_field) watch_times(Rows(rows, 0), *edge_->time_field);
  std::vector<Parcel> parcels;
  router_->route(rows, parcels);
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
