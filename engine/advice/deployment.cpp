#include "engine/advice/deployment.h"

#include "engine/plan/placement.h"

namespace storm {
namespace {

void set_text(Node& map, const std::string& key, const std::string& text) {
  map.set(Node::scalar(key, map.place), Node::scalar(text, map.place));
}

void apply_size(const Stage& stage, const Deployment::Size& size, Node& component) {
  if (size.executors != stage.component->executors.size())
    set_text(component, "parallelism", std::to_string(size.executors));
  if (changes_num_tasks(stage, size)) set_text(component, "numTasks", std::to_string(size.tasks));
}

void apply_grouping(GroupingType type, Node& stream) {
  const Node* old = stream.find("grouping");
  Node grouping = Node::empty(Node::Shape::Map, stream.place);
  set_text(grouping, "type", name_of(type));
  for (size_t i = 0; old != nullptr && i < old->keys.size(); ++i) {
    const std::string& key = old->keys[i].text;
    if (key == "streamId" || (key == "args" && type == GroupingType::PartialKey))
      grouping.set(old->keys[i], old->items[i]);
  }
  // Flux knows only the long form.
  const bool is_short = grouping.keys.size() == 1 && (old == nullptr || !old->is_map());
  stream.set(Node::scalar("grouping", stream.place), is_short ? grouping.items.front() : grouping);
}

std::vector<Node>& list_under(const std::string& key, Node& document) {
  if (const Node* list = document.find(key); list == nullptr || !list->is_list())
    document.set(Node::scalar(key, document.place), Node::empty(Node::Shape::List, document.place));
  return document.find(key)->items;
}

}  // namespace

Deployment deployment_of(const Workload& workload) {
  Deployment deployment;
  for (const Stage& stage : workload.stages)
    deployment.sizes.push_back({stage.component->executors.size(), stage.component->tasks});
  for (const Flow& flow : workload.flows) {
    deployment.routes.push_back(
        {flow.edge->grouping.type, workload.plan->components[flow.edge->from].combines_for.has_value()});
  }
  return deployment;
}

bool changes_num_tasks(const Stage& stage, const Deployment::Size& size) {
  const Node* written = stage.def->written.find("numTasks");
  return written == nullptr ? size.tasks != size.executors : written->text != std::to_string(size.tasks);
}

Topology with_deployment(const Workload& workload, const Deployment& deployment) {
  Topology topology = *workload.topology;
  for (size_t i = 0; i < workload.stages.size(); ++i) {
    const auto position = static_cast<size_t>(workload.stages[i].def - workload.topology->components.data());
    topology.components[position].executors = deployment.sizes[i].executors;
    topology.components[position].tasks = deployment.sizes[i].tasks;
  }
  for (size_t i = 0; i < workload.flows.size(); ++i) {
    const Deployment::Route& route = deployment.routes[i];
    StreamDef& def = topology.streams[workload.flows[i].def];
    if (route.combine) def.combine = def.place;
    if (route.grouping == workload.flows[i].edge->grouping.type) continue;
    def.grouping.type = Node::scalar(name_of(route.grouping), def.place);
    if (route.grouping != GroupingType::PartialKey) def.grouping.args.reset();
  }
  return topology;
}

void apply_deployment(const Workload& workload, const Deployment& deployment, Node& document) {
  const Deployment before = deployment_of(workload);
  for (size_t i = 0; i < workload.stages.size(); ++i) {
    if (deployment.sizes[i] == before.sizes[i]) continue;
    const ComponentDef& def = *workload.stages[i].def;
    const auto is_own = [&](const Node& entry) { return entry.find("id")->text == def.id.text; };
    std::vector<Node>& entries = list_under(def.is_spout ? "spouts" : "bolts", document);
    // What a `topologySource` has made gets an entry.
    if (std::ranges::none_of(entries, is_own)) entries.push_back(def.written);
    apply_size(workload.stages[i], deployment.sizes[i], *std::ranges::find_if(entries, is_own));
  }
  const size_t written_streams =
      document.find("streams") == nullptr ? 0 : document.find("streams")->items.size();
  for (size_t i = 0; i < workload.flows.size(); ++i) {
    const Deployment::Route& route = deployment.routes[i];
    if (route == before.routes[i]) continue;
    const size_t def = workload.flows[i].def;
    std::vector<Node>& entries = list_under("streams", document);
    Node& stream =
        def < written_streams ? entries[def] : entries.emplace_back(workload.topology->streams[def].written);
    if (route.grouping != before.routes[i].grouping) apply_grouping(route.grouping, stream);
    if (route.combine != before.routes[i].combine) set_text(stream, "combine", "true");
  }
}

Plan placed_stages(const Workload& workload, const Deployment& deployment) {
  Plan plan{.name = workload.plan->name, .config = {.workers = workload.plan->config.workers}};
  for (size_t i = 0; i < workload.stages.size(); ++i) {
    const Component& measured = *workload.stages[i].component;
    const auto [executors, tasks] = deployment.sizes[i];
    plan.components.push_back({.id = measured.id,
                               .spec = measured.spec,
                               .tasks = tasks,
                               .executors = split_tasks(tasks, executors)});
  }
  place_executors(plan);
  return plan;
}

}  // namespace storm
