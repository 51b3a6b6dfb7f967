#include "engine/topology/loader.h"

#include <fmt/core.h>

#include <filesystem>

#include "engine/data/node_reader.h"
#include "engine/data/text.h"
#include "engine/topology/config.h"
#include "engine/topology/overrides.h"
#include "engine/topology/yaml.h"

namespace storm {
namespace {

class TopologyReader {
 public:
  explicit TopologyReader(Diagnostics& diagnostics) : diagnostics_(diagnostics), read_(diagnostics) {}

  std::optional<Topology> topology(const Node& document) {
    if (document.is_null()) {
      diagnostics_.error(document.place, "the file is empty; a topology has spouts, bolts and streams");
      return std::nullopt;
    }
    if (!read_.map(document, "the topology", {"name", "config", "spouts", "bolts", "streams"}))
      return std::nullopt;
    const std::filesystem::path path = document.place.source->name;
    Topology topology{.name = path.stem(), .folder = path.parent_path(), .place = document.place};
    if (const auto name = scalar(document, "name")) topology.name = name->text;
    if (const Node* config = document.find("config")) topology.config = read_config(*config, diagnostics_);
    for (const bool is_spout : {true, false}) {
      for (const Node& entry : section(document, is_spout ? "spouts" : "bolts")) {
        if (auto def = component(entry, is_spout)) topology.components.push_back(std::move(*def));
      }
    }
    for (const Node& entry : section(document, "streams")) {
      if (auto def = stream(entry)) topology.streams.push_back(std::move(*def));
    }
    return topology;
  }

 private:
  std::span<const Node> section(const Node& document, std::string_view key) const {
    const Node* node = document.find(key);
    return node == nullptr || node->is_null() ? std::span<const Node>() : read_.list(*node, quote(key));
  }

  std::optional<Node> scalar(const Node& map, std::string_view key) const {
    const Node* node = map.find(key);
    return node != nullptr && read_.text(*node, quote(key)) ? std::optional(*node) : std::nullopt;
  }

  std::optional<Node> required_scalar(const Node& map, std::string_view what, std::string_view key) const {
    return read_.required(map, what, key) != nullptr ? scalar(map, key) : std::nullopt;
  }

  std::optional<size_t> count(const Node& map, std::string_view key) const {
    const Node* node = map.find(key);
    return node != nullptr ? read_.integer(*node, quote(key), 1, kMostTasks) : std::nullopt;
  }

  std::optional<Duration> duration(const Node& map, std::string_view key) const {
    const Node* node = map.find(key);
    return node != nullptr ? read_.duration(*node, quote(key)) : std::nullopt;
  }

  std::optional<ComponentDef> component(const Node& entry, bool is_spout) {
    const std::string_view what = is_spout ? "a spout" : "a bolt";
    if (!read_.map(entry, what, {"id", "type", "options", "parallelism", "numTasks", "tick", "cost"}))
      return {};
    const std::optional<Node> id = required_scalar(entry, what, "id");
    ComponentDef def{.is_spout = is_spout,
                     .type = required_scalar(entry, what, "type").value_or(Node()),
                     .options = Node::empty(Node::Shape::Map, entry.place),
                     .executors = count(entry, "parallelism").value_or(1),
                     .tick = duration(entry, "tick"),
                     .cost = duration(entry, "cost").value_or(Duration()),
                     .written = entry};
    def.tasks = count(entry, "numTasks").value_or(def.executors);
    if (def.executors > def.tasks) {
      diagnostics_.warn(
          entry.find("parallelism")->place,
          fmt::format("parallelism {} is capped at numTasks, which is {}", def.executors, def.tasks),
          "an executor needs at least one task");
      def.executors = def.tasks;
    }
    const Node* options = entry.find("options");
    if (options != nullptr && !options->is_null() && read_.map(*options, "\"options\""))
      def.options = *options;
    if (!id) return std::nullopt;
    if (id->text.empty() || id->text.starts_with("__")) {
      diagnostics_.error(id->place, "an id cannot be empty or start with __, which Storm keeps for itself");
    }
    def.id = *id;
    return def;
  }

  GroupingDef grouping(const Node& node) const {
    GroupingDef def{.place = node.place};
    if (!node.is_map()) {
      if (read_.text(node, "\"grouping\"")) def.type = node;
      return def;
    }
    read_.map(node, "a grouping", {"type", "args", "streamId", "name", "lua"});
    def.type = scalar(node, "type");
    def.stream = scalar(node, "streamId");
    def.name = scalar(node, "name");
    def.lua = scalar(node, "lua");
    if (const Node* args = node.find("args"); args != nullptr && read_.texts(*args, "\"args\""))
      def.args = *args;
    return def;
  }

  std::optional<StreamDef> stream(const Node& entry) const {
    if (!read_.map(entry, "a stream", {"from", "to", "grouping", "combine", "name"})) return std::nullopt;
    StreamDef def{.grouping = {.place = entry.place}, .place = entry.place, .written = entry};
    if (const Node* node = entry.find("grouping")) def.grouping = grouping(*node);
    const Node* combine = entry.find("combine");
    if (combine != nullptr && read_.flag(*combine, "\"combine\"") == true) def.combine = combine->place;
    if (const auto label = scalar(entry, "name")) def.label = label->text;
    const std::optional<Node> from = required_scalar(entry, "a stream", "from");
    const std::optional<Node> to = required_scalar(entry, "a stream", "to");
    if (!from || !to) return std::nullopt;
    def.from = *from;
    def.to = *to;
    return def;
  }

  Diagnostics& diagnostics_;
  NodeReader read_;
};

}  // namespace

std::optional<Topology> read_topology(const Node& document, Diagnostics& diagnostics) {
  return TopologyReader(diagnostics).topology(document);
}

std::optional<Topology> load_topology(const std::string& path, std::span<const std::string> overrides,
                                      Diagnostics& diagnostics) {
  std::optional<Node> document = load_yaml(path, diagnostics);
  if (!document) return std::nullopt;
  for (const std::string& assignment : overrides) apply_override(*document, assignment, diagnostics);
  return read_topology(*document, diagnostics);
}

}  // namespace storm
