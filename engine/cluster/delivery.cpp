#include "engine/cluster/delivery.h"

#include "engine/cluster/protocol.h"

namespace storm::cluster {

RunStats Summary::stats(const TaskMap& task_map) const {
  const Plan& plan = task_map.plan();
  std::vector<ComponentStats> all;
  for (auto next = counts.begin(); const Component& component : plan.components) {
    ComponentStats of_one{component.id, component.spec->name, component.is_spout()};
    of_one.tasks.assign(next, next + static_cast<ptrdiff_t>(component.tasks));
    next += std::ssize(of_one.tasks);
    for (const ExecutorPlan& executor : component.executors) {
      const size_t worker = workers.at(task_map.storm_task_of({all.size(), executor.first_task}));
      of_one.executors.push_back({worker, executor.first_task, executor.tasks});
    }
    all.push_back(std::move(of_one));
  }
  RunStats stats = summarize(plan, std::move(all), elapsed);
  for (ComponentStats& component : stats.components)
    component.peak_capacity = stats.share(component.most_busy());
  return stats;
}

void Delivery::write(ByteWriter& out) const {
  out.put_bytes(rows);
  out.put_count(lines.size());
  for (const std::string& line : lines) out.put_bytes(line);
  if (!summary) return;
  out.put_int(summary->elapsed.count());
  put_plain(out, summary->counts);
  put_plain(out, summary->workers);
}

Delivery Delivery::read(ByteReader in) {
  Delivery delivery{std::string(in.bytes())};
  for (size_t lines = in.count(); lines > 0; --lines) delivery.lines.emplace_back(in.bytes());
  if (!in.empty())
    delivery.summary = Summary{Duration(in.integer()), take_plain<TaskStats>(in), take_plain<size_t>(in)};
  return delivery;
}

}  // namespace storm::cluster
