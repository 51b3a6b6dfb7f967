#include "engine/plan/java_loading.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <set>

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/plan/groupings.h"

namespace storm {
namespace {

constexpr const char* kSourceKey = "source";

std::string key_of_argument(const JavaObject& object) {
  return ":" + object.written.find("id")->text;
}
std::string key_of_component(const ComponentDef& def) {
  return "component " + def.id.text;
}
std::string key_of_grouping(size_t stream) {
  return fmt::format("grouping {}", stream);
}

ObjectOrder order_for(const Topology& topology, const Registry& registry) {
  ObjectOrder order{topology.class_path, std::filesystem::current_path() / topology.folder,
                    topology.config.written};
  const auto add = [&](std::string key, JavaUse use, const JavaObject& object) {
    const bool has_stand_in =
        std::ranges::count(registry.java_classes(), object.class_name.text, &JavaClass::name) > 0;
    order.items.push_back({std::move(key), use, object.written, has_stand_in});
  };
  for (const JavaObject& object : topology.java_arguments)
    add(key_of_argument(object), JavaUse::Argument, object);
  for (const ComponentDef& def : topology.components) {
    if (def.java) add(key_of_component(def), def.is_spout ? JavaUse::Spout : JavaUse::Bolt, *def.java);
  }
  for (size_t index = 0; index < topology.streams.size(); ++index) {
    if (const auto& object = topology.streams[index].grouping.java)
      add(key_of_grouping(index), JavaUse::Grouping, *object);
  }
  if (topology.java_source) add(kSourceKey, JavaUse::Source, *topology.java_source);
  return order;
}

/// Puts loaded objects in a topology.
class Linker {
 public:
  Linker(Topology& topology, LoadedClasses& classes, Diagnostics& diagnostics)
      : topology_(topology), classes_(classes), diagnostics_(diagnostics) {}

  void link() {
    std::erase_if(topology_.java_arguments,
                  [&](const JavaObject& object) { return take(key_of_argument(object), object); });
    for (ComponentDef& def : topology_.components) {
      const LoadedObject* object = def.java ? take(key_of_component(def), *def.java) : nullptr;
      if (object == nullptr) continue;
      def.java.reset();
      if (!object->mistake) by_id_[def.id.text] = object;
    }
    for (size_t index = 0; index < topology_.streams.size(); ++index) {
      StreamDef& def = topology_.streams[index];
      const LoadedObject* object =
          def.grouping.java ? take(key_of_grouping(index), *def.grouping.java) : nullptr;
      if (object == nullptr) continue;
      def.grouping.java.reset();
      def.grouping.loaded = classes_.grouping_for(*object, def.to.text);
    }
    const LoadedObject* source = topology_.java_source ? take(kSourceKey, *topology_.java_source) : nullptr;
    if (source != nullptr && !source->mistake) add_source();
    for (ComponentDef& def : topology_.components) {
      if (by_id_.contains(def.id.text)) adopt(def, *by_id_.at(def.id.text));
    }
  }

 private:
  const LoadedObject* find(const std::string& key) const {
    const auto found = std::ranges::find(classes_.objects(), key, &LoadedObject::key);
    return found == classes_.objects().end() ? nullptr : &*found;
  }

  /// Reports its mistake. Null if it is left to its stand-in.
  const LoadedObject* take(const std::string& key, const JavaObject& written) {
    const LoadedObject* object = find(key);
    if (object != nullptr && !object->mistake.value_or("").empty())
      diagnostics_.error(written.class_name.place, *object->mistake);
    return object;
  }

  Node text(std::string words) const {
    Node node = Node::scalar(std::move(words), source_place_);
    node.quoted = true;
    return node;
  }

  /// What the file has under the same id, or between the same ends, wins.
  void add_source() {
    source_place_ = std::exchange(topology_.java_source, std::nullopt)->class_name.place;
    std::set<std::string> ids;
    for (const LoadedObject& object : classes_.objects()) {
      if (!object.id) continue;
      ids.insert(*object.id);
      add_component(object);
      for (const LoadedObject::Subscription& input : object.inputs) add_stream(input, *object.id);
    }
    for (const ComponentDef& def : topology_.components) {
      if (!is_only_sized(def) || ids.contains(def.id.text)) continue;
      diagnostics_.error(def.id.place,
                         fmt::format(R"({} needs a "type", since the "topologySource" has no such component)",
                                     quote(def.id.text)),
                         suggest(def.id.text, std::vector(ids.begin(), ids.end())));
    }
  }

  static bool is_only_sized(const ComponentDef& def) {
    return def.written.find("type") == nullptr && def.written.find("className") == nullptr;
  }

  void add_component(const LoadedObject& object) {
    auto def = std::ranges::find(topology_.components, *object.id,
                                 [](const ComponentDef& each) { return each.id.text; });
    if (def == topology_.components.end()) {
      const Node map = Node::empty(Node::Shape::Map, source_place_);
      def = topology_.components.insert(
          def, {.id = text(*object.id), .options = map, .folder = topology_.folder, .written = map});
      def->written.set(Node::scalar("id", source_place_), def->id);
    }
    if (def->written.find("parallelism") == nullptr) {
      def->executors = object.executors;
      if (def->written.find("numTasks") == nullptr) def->tasks = object.executors;
      def->executors = std::min(def->executors, def->tasks);
      def->written.set(Node::scalar("parallelism", source_place_),
                       Node::scalar(std::to_string(def->executors), source_place_));
    }
    if (!is_only_sized(*def)) return;
    def->is_spout = object.is_spout;
    by_id_[*object.id] = &object;
  }

  void add_stream(const LoadedObject::Subscription& input, const std::string& receiver) {
    const auto is_same = [&](const StreamDef& def) {
      return def.from.text == input.from && def.to.text == receiver && stream_name(def) == input.stream;
    };
    if (std::ranges::any_of(topology_.streams, is_same)) return;
    StreamDef def{
        .from = text(input.from),
        .to = text(receiver),
        .grouping = {.type = text(input.grouping), .stream = text(input.stream), .place = source_place_},
        .place = source_place_,
        .written = Node::empty(Node::Shape::Map, source_place_)};
    Node grouping = def.written;
    grouping.set(Node::scalar("type", source_place_), *def.grouping.type);
    grouping.set(Node::scalar("streamId", source_place_), *def.grouping.stream);
    if (!input.fields.empty()) {
      def.grouping.args = Node::empty(Node::Shape::List, source_place_);
      for (const std::string& field : input.fields) def.grouping.args->items.push_back(text(field));
      grouping.set(Node::scalar("args", source_place_), *def.grouping.args);
    }
    if (!input.grouping_key.empty())
      def.grouping.loaded = classes_.grouping_for(*find(input.grouping_key), receiver);
    for (const auto& [key, value] :
         {std::pair("from", def.from), std::pair("to", def.to), std::pair("grouping", grouping)})
      def.written.set(Node::scalar(key, source_place_), value);
    topology_.streams.push_back(std::move(def));
  }

  void adopt(ComponentDef& def, const LoadedObject& object) {
    std::map<std::string, Readers> readers;
    for (const StreamDef& stream : topology_.streams) {
      if (stream.from.text != def.id.text) continue;
      Readers& known = readers.try_emplace(stream_name(stream), Readers::OnlyJava).first->second;
      if (!by_id_.contains(stream.to.text) || stream.grouping.lua || stream.grouping.name)
        known = Readers::Others;
    }
    def.loaded = classes_.operator_for(object, std::move(readers));
    if (!def.tick && !def.is_spout) def.tick = object.tick;
    if (def.written.find("numTasks") == nullptr) def.tasks = object.tasks.value_or(def.tasks);
    def.tasks = std::min(def.tasks, object.most_tasks.value_or(SIZE_MAX));
    def.executors = std::min(def.executors, def.tasks);
  }

  Topology& topology_;
  LoadedClasses& classes_;
  Diagnostics& diagnostics_;
  Place source_place_;
  /// The spouts and bolts that run in the JVM.
  std::map<std::string, const LoadedObject*> by_id_;
};

}  // namespace

ClassPath find_class_path(std::span<const std::string> written, const std::string& working_folder) {
  namespace fs = std::filesystem;
  ClassPath class_path;
  for (const std::string& list : written) {
    for (const auto part : std::views::split(list, ':')) {
      if (part.empty()) continue;
      const fs::path named = fs::path(working_folder) / std::string(part.begin(), part.end());
      const fs::path path = absolute(named).lexically_normal();
      std::set<std::string> found;
      std::error_code absent;
      if (exists(path, absent)) found.insert(path);
      for (const auto& entry : path.filename() == "*" ? fs::directory_iterator(path.parent_path(), absent)
                                                      : fs::directory_iterator()) {
        if (entry.path().extension() == ".jar") found.insert(entry.path());
      }
      if (found.empty())
        throw UsageError(fmt::format("--classpath: there is no {}", printable(named.string())));
      class_path.entries.insert(class_path.entries.end(), found.begin(), found.end());
    }
  }
  return class_path;
}

void load_classes(Topology& topology, ClassPath class_path, const Registry& registry,
                  Diagnostics& diagnostics) {
  topology.class_path = std::move(class_path);
  if (topology.class_path.entries.empty()) return;
  const ObjectOrder order = order_for(topology, registry);
  if (order.items.empty()) return;
  std::shared_ptr<LoadedClasses> classes;
  try {
    classes = registry.class_loader()(order);
  } catch (const RunError& error) {
    diagnostics.error(order.items.front().written.find("className")->place, error.what());
    // So that no class is reported for that once more.
    topology.java_source = JavaObject();
    topology.java_arguments.clear();
    for (ComponentDef& def : topology.components) def.java.reset();
    return;
  }
  topology.class_path.answer = classes->answer();
  Linker(topology, *classes, diagnostics).link();
}

}  // namespace storm
