#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "engine/data/text.h"
#include "engine/plan/groupings.h"

namespace storm {
namespace {

/// A node, or an edge if it has a `to`. Nodes go by number, so that users' text is only ever a label.
struct Shape {
  size_t from;
  std::optional<size_t> to;
  std::vector<std::string> label;
  bool is_spout = false;
};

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

/// The lines in quotes, with each of the `special` characters written as its number between `open` and `;`.
std::string quoted(std::vector<std::string> lines, std::string_view special, std::string_view open,
                   std::string_view line_break) {
  for (std::string& line : lines) {
    std::string escaped;
    for (const char c : printable(line)) {
      if (c == '\\' && special.find(c) == std::string_view::npos) escaped += c;
      escaped +=
          special.find(c) == std::string_view::npos ? std::string(1, c) : fmt::format("{}{};", open, int{c});
    }
    line = escaped;
  }
  return '"' + join(lines, line_break) + '"';
}

std::string as_dot(const Plan& plan) {
  const auto label = [](std::vector<std::string> lines) {
    return quoted(std::move(lines), "\"&", "&#", "\\n");
  };
  std::string out = fmt::format("digraph {} {{\n  rankdir=LR;\n", label({plan.name}));
  for (const Shape& shape : shapes_of(plan)) {
    out += shape.to ? fmt::format("  n{} -> n{} [label={}];\n", shape.from, *shape.to, label(shape.label))
                    : fmt::format("  n{} [label={}, shape={}];\n", shape.from, label(shape.label),
                                  shape.is_spout ? "ellipse" : "box");
  }
  return out + "}\n";
}

std::string as_mermaid(const Plan& plan) {
  std::string out = "flowchart LR\n";
  for (const Shape& shape : shapes_of(plan)) {
    const std::string label = quoted(shape.label, "\"#&<>`|%\\", "#", "<br>");
    if (shape.to) {
      out += fmt::format("  n{} -->|{}| n{}\n", shape.from, label, *shape.to);
    } else {
      out += fmt::format("  n{}{}\n", shape.from, shape.is_spout ? "([" + label + "])" : "[" + label + "]");
    }
  }
  return out;
}

}  // namespace

int graph_command(const TopologyArguments& topology, GraphFormat format, const Registry& registry) {
  const std::optional<Plan> plan = load_plan(topology, registry);
  if (!plan) return kExitBadUsage;
  print(format == GraphFormat::Dot ? as_dot(*plan) : as_mermaid(*plan));
  return kExitDone;
}

}  // namespace storm
