#include "cli/views/shapes.h"

#include <fmt/core.h>

#include <map>

#include "engine/base/text.h"
#include "engine/plan/groupings.h"

namespace storm {
namespace {

std::string describe_component(std::string type, size_t executors, size_t tasks) {
  if (executors > 1) type += fmt::format(" ×{}", executors);
  if (tasks != executors) type += fmt::format(" ({} tasks)", tasks);
  return type;
}

Shape node_of(const Component& component, size_t index) {
  const std::string detail =
      describe_component(component.spec->name, component.executors.size(), component.tasks);
  return {index, std::nullopt, {component.id, detail}, component.is_spout()};
}

Shape edge_of(const Plan& plan, const Edge& edge) {
  const Component& sender = plan.components[edge.from];
  const std::string& stream = plan.stream_of(plan.feed_of(edge)).name;
  Shape shape{sender.combines_for.value_or(edge.from), edge.to};
  if (!edge.label.empty()) shape.label.push_back(edge.label);
  shape.label.push_back(fmt::format("{}{}{}", stream == kDefaultStream ? "" : stream + ": ",
                                    describe_grouping(edge.grouping, plan.stream_of(edge).schema),
                                    sender.combines_for ? ", combined" : ""));
  return shape;
}

std::string describe_as_written(const StreamDef& stream) {
  const GroupingDef& grouping = stream.grouping;
  std::vector<std::string> args;
  if (grouping.java) args.push_back(grouping.java->short_name());
  if (grouping.name) args.push_back(grouping.name->text);
  if (grouping.lua) args.emplace_back("lua");
  if (grouping.args) {
    for (const Node& field : grouping.args->one_or_many()) args.push_back(field.text);
  }
  return fmt::format("{}{}{}{}", grouping.stream ? grouping.stream->text + ": " : "",
                     grouping.type ? ascii_lower(grouping.type->text) : "default",
                     args.empty() ? "" : "(" + join(args) + ")", stream.combine ? ", combined" : "");
}

}  // namespace

std::vector<Shape> shapes_of(const Plan& plan) {
  std::vector<Shape> shapes;
  for (size_t i = 0; i < plan.components.size(); ++i) {
    if (!plan.components[i].hidden) shapes.push_back(node_of(plan.components[i], i));
  }
  for (const Edge& edge : plan.edges) {
    const bool is_aside = plan.components[edge.from].hidden && !plan.is_combined(edge);
    if (!plan.components[edge.to].hidden && !is_aside) shapes.push_back(edge_of(plan, edge));
  }
  return shapes;
}

std::vector<Shape> shapes_of(const Topology& topology) {
  std::vector<Shape> shapes;
  std::map<std::string, size_t> numbers;
  for (const ComponentDef& def : topology.components) {
    if (!numbers.emplace(def.id.text, shapes.size()).second) continue;
    const std::string type = def.java ? def.java->short_name() : def.type.text;
    shapes.push_back({shapes.size(),
                      std::nullopt,
                      {def.id.text, describe_component(type, def.executors, def.tasks)},
                      def.is_spout});
  }
  for (const StreamDef& stream : topology.streams) {
    if (!numbers.contains(stream.from.text) || !numbers.contains(stream.to.text)) continue;
    Shape& edge = shapes.emplace_back(Shape{numbers[stream.from.text], numbers[stream.to.text]});
    if (!stream.label.empty()) edge.label.push_back(stream.label);
    edge.label.push_back(describe_as_written(stream));
  }
  return shapes;
}

}  // namespace storm
