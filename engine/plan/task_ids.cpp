#include "engine/plan/task_ids.h"

namespace storm {
namespace {

/// Storm counts from 1 through the components in order of their ids, with an acker for each worker.
std::map<std::string, TopologyContext::Tasks> tasks_by_id(const Plan& plan) {
  std::map<std::string, TopologyContext::Tasks> tasks = {{"__acker", {.count = plan.config.workers}}};
  for (const Component& component : plan.components) {
    if (!component.hidden) tasks[component.id].count = component.tasks;
  }
  for (TaskId next = 1; auto& [id, range] : tasks) {
    range.first = next;
    next += static_cast<TaskId>(range.count);
  }
  return tasks;
}

std::vector<std::string> fields_of(const StreamSpec& stream) {
  return stream.schema.is_open() ? std::vector<std::string>{"record"} : stream.schema.names();
}

TopologyContext::Link link_of(const Plan& plan, const Edge& edge, const Component& other) {
  // A stream into a combiner goes by the grouping that follows the combiner.
  const Component& receiver = plan.components[edge.to];
  const Edge& routed = receiver.combines_for ? plan.edges[receiver.outputs.front()] : edge;
  return {.other = other.id,
          .stream = plan.stream_of(edge).name,
          .fields = fields_of(plan.stream_of(edge)),
          .grouping = name_of(routed.grouping.type),
          .grouping_fields = plan.stream_of(routed).schema.names_at(routed.grouping.fields)};
}

}  // namespace

void number_tasks(Plan& plan) {
  const std::map<std::string, TopologyContext::Tasks> tasks = tasks_by_id(plan);
  for (Component& component : plan.components) {
    if (!component.hidden) component.first_task_id = tasks.at(component.id).first;
  }
}

TopologyContext topology_context_of(const Plan& plan, const Component& component) {
  TopologyContext topology_context{
      .topology = plan.name,
      .config = plan.config.written,
      .message_timeout = std::chrono::seconds(plan.config.message_timeout_seconds),
      .subprocess_timeout = std::chrono::seconds(plan.config.subprocess_timeout_seconds),
      .tick = component.tick,
      .tasks = tasks_by_id(plan),
      .input_is_tracked = component.all_tracked};
  for (const size_t input : component.inputs) {
    const Edge& edge = plan.edges[input];
    if (edge.input == topology_context.inputs.size())
      topology_context.inputs.push_back(link_of(plan, edge, plan.components[edge.from]));
  }
  for (const size_t output : component.outputs) {
    const Edge& edge = plan.edges[output];
    const Component& receiver = plan.components[edge.to];
    if (!receiver.hidden || receiver.combines_for)
      topology_context.outputs.push_back(link_of(plan, edge, receiver));
  }
  return topology_context;
}

std::vector<TopologyContext::Part> parts_of(const Plan& plan) {
  std::vector<TopologyContext::Part> parts;
  for (const Component& component : plan.components) {
    if (component.hidden) continue;
    TopologyContext::Part part{component.id, component.is_spout(), component.executors.size()};
    for (const StreamSpec& stream : component.streams())
      part.streams.push_back({stream.name, fields_of(stream), stream.direct});
    for (const size_t input : component.inputs) {
      const Edge& edge = plan.edges[input];
      if (edge.input == part.inputs.size())
        part.inputs.push_back(link_of(plan, plan.feed_of(edge), plan.sender_of(edge)));
    }
    parts.push_back(std::move(part));
  }
  return parts;
}

}  // namespace storm
