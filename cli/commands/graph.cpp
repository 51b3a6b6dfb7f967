#include <fmt/core.h>

#include "cli/commands/commands.h"
#include "cli/invocation/load.h"
#include "cli/views/console.h"
#include "cli/views/shapes.h"
#include "engine/base/text.h"

namespace storm {
namespace {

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

std::string as_dot(const std::string& name, const std::vector<Shape>& shapes) {
  const auto label = [](std::vector<std::string> lines) {
    return quoted(std::move(lines), "\"&", "&#", "\\n");
  };
  std::string out = fmt::format("digraph {} {{\n  rankdir=LR;\n", label({name}));
  for (const Shape& shape : shapes) {
    out += shape.to ? fmt::format("  n{} -> n{} [label={}];\n", shape.from, *shape.to, label(shape.label))
                    : fmt::format("  n{} [label={}, shape={}];\n", shape.from, label(shape.label),
                                  shape.is_spout ? "ellipse" : "box");
  }
  return out + "}\n";
}

std::string as_mermaid(const std::vector<Shape>& shapes) {
  std::string out = "flowchart LR\n";
  for (const Shape& shape : shapes) {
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

int graph_command(const DocumentSource& topology, GraphFormat format, const Registry& registry) {
  const auto [diagnostics, written, plan] = check_topology(topology, registry);
  print_error(diagnostics.render());
  if (!written || written->components.empty()) return kExitBadUsage;
  const std::vector<Shape> shapes = plan ? shapes_of(*plan) : shapes_of(*written);
  print(format == GraphFormat::Dot ? as_dot(written->name, shapes) : as_mermaid(shapes));
  return plan ? kExitDone : kExitBadUsage;
}

}  // namespace storm
