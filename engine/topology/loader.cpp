#include "engine/topology/loader.h"

#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <utility>

#include "engine/base/text.h"
#include "engine/config/node_reader.h"
#include "engine/topology/config.h"
#include "engine/topology/folders.h"
#include "engine/topology/java_objects.h"

namespace storm {
namespace {

std::vector<std::string> component_keys() {
  std::vector<std::string> keys = {"id",       "type", "options", "parallelism",
                                   "numTasks", "tick", "cost",    "folder"};
  keys.insert(keys.end(), kResourceLoads.begin(), kResourceLoads.end());
  return with_object_keys(std::move(keys));
}

class TopologyReader {
 public:
  TopologyReader(Diagnostics& diagnostics, size_t auto_parallelism)
      : diagnostics_(diagnostics),
        read_(diagnostics),
        java_(diagnostics),
        auto_parallelism_(auto_parallelism) {}

  std::optional<Topology> topology(const Node& document) {
    if (document.is_null()) {
      diagnostics_.error(document.place, "the file is empty; a topology has spouts, bolts and streams");
      return std::nullopt;
    }
    if (!read_.map(document, "the topology", topology_keys())) return std::nullopt;
    const std::filesystem::path path = document.place.source->name;
    Topology topology{.name = path.stem(), .folder = path.parent_path(), .place = document.place};
    if (const auto name = scalar(document, "name")) topology.name = name->text;
    if (const Node* config = document.find("config")) topology.config = read_config(*config, diagnostics_);
    topology.java_arguments = java_.components(read_.optional_list(document, "components"));
    const Node* source = document.find("topologySource");
    has_source_ = source != nullptr && !source->is_null();
    if (has_source_) topology.java_source = java_object(*source, "\"topologySource\"", {"methodName"});
    for (const Node& entry : read_.optional_list(document, "workerHooks")) {
      if (auto hook = java_object(entry, "a worker hook", {"id"}))
        topology.java_hooks.push_back(std::move(*hook));
    }
    for (const bool is_spout : {true, false}) {
      for (const Node& entry : read_.optional_list(document, is_spout ? "spouts" : "bolts")) {
        // Each has a task, so these are enough for the planner to refuse it.
        if (std::ssize(topology.components) > kMostTasks) break;
        if (auto def = component(entry, is_spout, topology.folder))
          topology.components.push_back(std::move(*def));
      }
    }
    for (const Node& entry : read_.optional_list(document, "streams")) {
      if (auto def = stream(entry)) topology.streams.push_back(std::move(*def));
    }
    return topology;
  }

 private:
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

  std::optional<JavaObject> java_object(const Node& node, std::string_view what,
                                        std::vector<std::string> other_keys = {}) const {
    return read_.map(node, what, with_object_keys(std::move(other_keys))) ? java_.object(node, what)
                                                                          : std::nullopt;
  }

  /// Reads `type`, or else the Java class that stands in its place. With neither, it is of the topology's
  /// source.
  void read_kind(const Node& entry, std::string_view what, ComponentDef& def) {
    const Node* class_name = entry.find("className");
    if (class_name != nullptr && entry.find("type") != nullptr) {
      diagnostics_.error(class_name->place, fmt::format(R"({} takes "type" or "className", not both)", what));
    } else if (class_name != nullptr) {
      def.java = java_.object(entry, what);
    } else if (!has_source_ || entry.find("type") != nullptr) {
      def.type = required_scalar(entry, what, "type").value_or(Node());
      for (const std::string& key : with_object_keys({})) {
        if (const Node* node = entry.find(key))
          diagnostics_.error(node->place, quote(key) + R"( needs a "className")",
                             R"(a "type" takes "options")");
      }
    }
  }

  void check_resource_hints(const Node& entry) {
    for (const char* key : kResourceLoads) {
      const Node* hint = entry.find(key);
      if (hint != nullptr && read_.number(*hint, quote(key)) && !std::exchange(noted_hints_, true))
        diagnostics_.note(
            hint->place,
            "memory and CPU loads are for Storm's scheduler and have no effect here; submit passes them on");
    }
  }

  std::optional<ComponentDef> component(const Node& entry, bool is_spout,
                                        const std::filesystem::path& folder) {
    const std::string_view what = is_spout ? "a spout" : "a bolt";
    if (!read_.map(entry, what, component_keys())) return {};
    const std::optional<Node> id = required_scalar(entry, what, "id");
    const Node* hint = entry.find("parallelism");
    const bool is_auto = hint != nullptr && hint->text == "auto";
    ComponentDef def{.is_spout = is_spout,
                     .options = Node::empty(Node::Shape::Map, entry.place),
                     .executors = is_auto ? auto_parallelism_ : count(entry, "parallelism").value_or(1),
                     .is_auto = is_auto,
                     .tick = duration(entry, "tick"),
                     .cost = duration(entry, "cost").value_or(Duration()),
                     .folder = folder,
                     .written = entry};
    read_kind(entry, what, def);
    check_resource_hints(entry);
    if (const auto own = scalar(entry, "folder")) def.folder = usable_folder(folder / own->text);
    def.tasks = count(entry, "numTasks").value_or(def.executors);
    if (is_auto) def.executors = std::min(def.executors, def.tasks);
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
    read_.map(node, "a grouping", {"type", "args", "streamId", "name", "lua", "customClass"});
    def.type = scalar(node, "type");
    def.stream = scalar(node, "streamId");
    def.name = scalar(node, "name");
    def.lua = scalar(node, "lua");
    if (const Node* object = node.find("customClass")) def.java = java_object(*object, "\"customClass\"");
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
  JavaObjectReader java_;
  size_t auto_parallelism_;
  bool noted_hints_ = false;
  bool has_source_ = false;
};

}  // namespace

std::optional<Topology> read_topology(const Node& document, Diagnostics& diagnostics,
                                      size_t auto_parallelism) {
  return TopologyReader(diagnostics, auto_parallelism).topology(document);
}

std::optional<Topology> load_topology(const DocumentSource& source, Diagnostics& diagnostics) {
  std::vector<std::string> files;
  const std::optional<Node> document = load_document(source, diagnostics, &files);
  std::optional<Topology> topology =
      document ? read_topology(*document, diagnostics, source.auto_parallelism) : std::nullopt;
  if (!topology) return std::nullopt;
  topology->files = std::move(files);
  topology->dry_run = source.dry_run;
  return topology;
}

}  // namespace storm
