#include "cli/views/report/diagram.h"

#include <fmt/core.h>

#include <map>

#include "cli/views/report/layers.h"
#include "cli/views/report/markup.h"
#include "cli/views/shapes.h"
#include "engine/base/text.h"

namespace storm {
namespace {

constexpr double kNodeWidth = 156;
constexpr double kNodeHeight = 72;
constexpr double kPadding = 12;
/// The most nodes that the page has room for side by side.
constexpr size_t kMostAbreast = 5;
constexpr size_t kIdColumns = 15;
constexpr size_t kTypeColumns = 14;

struct Point {
  double x;
  double y;
};

/// Gives spots their coordinates. Layers run to the right, or downwards if only that fits the page.
class Canvas {
 public:
  explicit Canvas(const Layers& layers)
      : layers_(layers),
        downwards_(layers.count > kMostAbreast && layers.breadth < static_cast<double>(layers.count)),
        length_(downwards_ ? kNodeHeight : kNodeWidth),
        gap_(downwards_ ? 44 : 110),
        pitch_(downwards_ ? kNodeWidth + 40 : kNodeHeight + 16),
        edges_in_(layers.spots.size()),
        edges_out_(layers.spots.size()) {
    for (const std::vector<size_t>& route : layers.routes) {
      for (size_t i = 1; i < route.size(); ++i) {
        ++edges_out_[route[i - 1]];
        ++edges_in_[route[i]];
      }
    }
  }

  Point size() const {
    return turned(static_cast<double>(layers_.count) * (length_ + gap_) - gap_ + 2 * kPadding,
                  layers_.breadth * pitch_);
  }
  Point centre(size_t spot) const { return at(spot, 0); }
  Point entry(size_t spot) const { return at(spot, -length_ / 2); }
  Point exit(size_t spot) const { return at(spot, length_ / 2); }
  size_t label_columns() const { return downwards_ ? 26 : 16; }

  /// The baseline's middle for a label between two spots. Edges bunch up at a spot that has several, so the
  /// label keeps level with an end that has only this one.
  Point label_at(size_t from, size_t to) const {
    const Point start = exit(from);
    const Point end = entry(to);
    const Point middle{(start.x + end.x) / 2, (start.y + end.y) / 2};
    const Point level = edges_in_[to] == 1 ? end : edges_out_[from] == 1 ? start : middle;
    if (downwards_) return {level.x, middle.y + 2};
    return {middle.x, level.y + (level.y > middle.y ? 15 : -7)};
  }

  /// The path command from one spot's exit to the next one's entry.
  std::string curve(size_t from, size_t to) const {
    const Point out = at(from, (length_ + gap_) / 2);
    const Point in = at(to, -(length_ + gap_) / 2);
    return fmt::format("L{:.0f} {:.0f}C{:.0f} {:.0f} {:.0f} {:.0f} {:.0f} {:.0f}", exit(from).x, exit(from).y,
                       out.x, out.y, in.x, in.y, entry(to).x, entry(to).y);
  }

 private:
  Point turned(double along, double across) const {
    return downwards_ ? Point{across, along} : Point{along, across};
  }
  Point at(size_t spot, double ahead) const {
    const auto [layer, offset] = layers_.spots[spot];
    return turned(kPadding + static_cast<double>(layer) * (length_ + gap_) + length_ / 2 + ahead,
                  (layers_.breadth / 2 + offset) * pitch_);
  }

  const Layers& layers_;
  bool downwards_;
  /// Of a node along the flow, between two layers, and from one node of a layer to the next.
  double length_;
  double gap_;
  double pitch_;
  /// By spot.
  std::vector<size_t> edges_in_;
  std::vector<size_t> edges_out_;
};

std::string node_svg(const ComponentStats& component, double capacity, Point centre) {
  constexpr double kGaugeWidth = kNodeWidth - 2 * kPadding;
  return fmt::format(
      R"svg(<g class="node {heat}" transform="translate({x:.0f} {y:.0f})"><title>{title}</title>
<rect width="{width}" height="{height}" rx="{corner}"/>
<text class="id" x="{left}" y="20">{id}</text><text x="{left}" y="35">{type} ×{executors}</text>
<rect class="track" x="{left}" y="42" width="{track}" height="5"/>
<rect class="gauge" x="{left}" y="42" width="{gauge:.1f}" height="5"/>
<text x="{left}" y="62">{capacity:.2f}, peak {peak:.2f}</text></g>
)svg",
      fmt::arg("heat", heat_of(capacity)), fmt::arg("x", centre.x - kNodeWidth / 2),
      fmt::arg("y", centre.y - kNodeHeight / 2), fmt::arg("title", escaped(component.id)),
      fmt::arg("width", kNodeWidth), fmt::arg("height", kNodeHeight),
      fmt::arg("corner", component.is_spout ? 18 : 5), fmt::arg("left", kPadding),
      fmt::arg("id", escaped(component.id, kIdColumns)),
      fmt::arg("type", escaped(component.type, kTypeColumns)),
      fmt::arg("executors", component.executors.size()), fmt::arg("track", kGaugeWidth),
      fmt::arg("gauge", capacity * kGaugeWidth), fmt::arg("capacity", capacity),
      fmt::arg("peak", component.peak_capacity));
}

std::string edge_svg(const Canvas& canvas, const std::vector<size_t>& route) {
  std::string path = fmt::format("M{:.0f} {:.0f}", canvas.exit(route[0]).x, canvas.exit(route[0]).y);
  for (size_t i = 1; i < route.size(); ++i) path += canvas.curve(route[i - 1], route[i]);
  return fmt::format("<path class=\"edge\" d=\"{}\"/>\n", path);
}

std::string grouping_svg(const Canvas& canvas, const std::vector<size_t>& route,
                         const std::string& grouping) {
  const Point at = canvas.label_at(route[0], route[1]);
  return fmt::format("<text class=\"grouping middle\" x=\"{:.0f}\" y=\"{:.0f}\"><title>{}</title>{}</text>\n",
                     at.x, at.y, escaped(grouping), escaped(grouping, canvas.label_columns()));
}

}  // namespace

std::string topology_diagram(const Plan& plan, const RunStats& stats) {
  // Stats leave out hidden components. Streams between the same two share an arrow.
  std::map<size_t, size_t> node_of;
  std::map<std::pair<size_t, size_t>, std::vector<std::string>> groupings;
  for (const Shape& shape : shapes_of(plan)) {
    if (shape.to) {
      groupings[{node_of.at(shape.from), node_of.at(*shape.to)}].push_back(shape.label.back());
    } else {
      node_of.emplace(shape.from, node_of.size());
    }
  }
  const auto edges = collect(groupings, [](const auto& entry) { return entry.first; });
  const Layers layers = arrange(node_of.size(), edges);
  const Canvas canvas(layers);

  // It may shrink a little to fit the page; past that the page scrolls.
  constexpr double kLeastScale = 0.8;
  std::string svg = fmt::format(
      R"(<svg viewBox="0 0 {0:.0f} {1:.0f}" style="max-width: {0:.0f}px; min-width: {2:.0f}px">
<marker id="arrow" markerWidth="7" markerHeight="6" refX="7" refY="3" orient="auto"><path d="M0 0L7 3L0 6"/></marker>
)",
      canvas.size().x, canvas.size().y, canvas.size().x * kLeastScale);
  for (const std::vector<size_t>& route : layers.routes) svg += edge_svg(canvas, route);
  for (size_t i = 0; i < edges.size(); ++i)
    svg += grouping_svg(canvas, layers.routes[i], join(groupings[edges[i]], "; "));
  for (size_t i = 0; i < stats.components.size(); ++i)
    svg += node_svg(stats.components[i], stats.share(stats.components[i].most_busy()), canvas.centre(i));
  return svg + "</svg>\n";
}

}  // namespace storm
