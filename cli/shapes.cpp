#include "cli/shapes.h"

#include <fmt/core.h>

#include "engine/plan/groupings.h"

namespace storm {
namespace {

Shape node_of(const Component& component, size_t index) {
  std::string detail = component.spec->name;
  if (component.executors.size() > 1) detail += fmt::format(" ×{}", component.executors.size());
  if (component.tasks != component.executors.size()) detail += fmt::format(" ({} tasks)", component.tasks);
  return {index, std::nullopt, {component.id, detail}, component.is_spout()};
}

Shape edge_of(const Plan& plan, const Edge& edge) {
  const Component& sender = plan.components[edge.from];
  const std::string& stream = plan.stream_of(sender.host ? plan.edges[sender.inputs.front()] : edge).name;
  Shape shape{sender.host.value_or(edge.from), edge.to};
  if (!edge.label.empty()) shape.label.push_back(edge.label);
  shape.label.push_back(fmt::format("{}{}{}", stream == kDefaultStream ? "" : stream + ": ",
                                    describe_grouping(edge.grouping, plan.stream_of(edge).schema),
                                    sender.host ? ", combined" : ""));
  return shape;
}

}  // namespace

std::vector<Shape> shapes_of(const Plan& plan) {
  std::vector<Shape> shapes;
  for (size_t i = 0; i < plan.components.size(); ++i) {
    if (!plan.components[i].hidden) shapes.push_back(node_of(plan.components[i], i));
  }
  for (const Edge& edge : plan.edges) {
    const bool errors_of_combiner = plan.components[edge.from].host && edge.stream != 0;
    if (!plan.components[edge.to].hidden && !errors_of_combiner) shapes.push_back(edge_of(plan, edge));
  }
  return shapes;
}

}  // namespace storm
