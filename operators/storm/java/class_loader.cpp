#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "engine/api/registry.h"
#include "engine/config/node_json.h"
#include "operators/storm/java/component.h"
#include "operators/storm/java/java_grouping.h"

namespace storm::java {
namespace {

/// By JavaUse.
constexpr std::array kUseNames = {"spout", "bolt", "grouping", "argument", "hook", "source"};
constexpr std::array kFluxKeys = {"className",  "constructorArgs", "factory",   "factoryArgs",
                                  "properties", "configMethods",   "methodName"};
/// Stands for the fields of a stream that has none.
constexpr const char* kNoField = "(none)";

/// As Catalog.java reads it.
std::string json_of_order(const ObjectOrder& order) {
  nlohmann::ordered_json written = {
      {"folder", order.folder},
      {"config", order.config.is_map() ? json_of(order.config) : nlohmann::ordered_json::object()}};
  for (const ObjectOrder::Item& item : order.items) {
    nlohmann::ordered_json definition;
    for (const char* key : kFluxKeys) {
      if (const Node* value = item.written.find(key)) definition[key] = json_of(*value);
    }
    // As text, since it is for Flux's own parser.
    written["items"].push_back({{"key", item.key},
                                {"use", kUseNames.at(static_cast<size_t>(item.use))},
                                {"class", item.written.find("className")->text},
                                {"definition", definition.dump()},
                                {"standIn", item.has_stand_in}});
  }
  return written.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

LoadedObject read_object(const nlohmann::json& said) {
  LoadedObject object{.key = said.at("key"),
                      .class_name = said.value("class", ""),
                      .is_spout = said.value("spout", false),
                      .executors = said.value("executors", size_t{1})};
  if (said.contains("mistake")) object.mistake = said["mistake"];
  if (said.contains("id")) object.id = said["id"];
  if (said.contains("tick")) object.tick = std::chrono::seconds(said["tick"].get<int>());
  if (said.contains("tasks")) object.tasks = said["tasks"];
  if (said.contains("mostTasks")) object.most_tasks = said["mostTasks"];
  for (const nlohmann::json& input : said.value("inputs", nlohmann::json::array())) {
    object.inputs.push_back({input.at("from"), input.at("stream"), input.at("grouping"),
                             input.value("fields", std::vector<std::string>()), input.value("key", "")});
  }
  return object;
}

std::string short_name(const LoadedObject& object) {
  return object.class_name.substr(object.class_name.find_last_of(".$") + 1);
}

std::vector<OptionSpec> java_options(bool is_spout) {
  std::vector<OptionSpec> options = is_spout ? spout_options() : std::vector<OptionSpec>();
  options.push_back({.name = "config", .type = OptionType::Map, .may_change = true});
  options.push_back({.name = "stateless", .type = OptionType::Flag, .fallback = "false", .may_change = true});
  if (is_spout) options.push_back({.name = "until-idle", .type = OptionType::Period, .may_change = true});
  return options;
}

/// `said` is what the JVM has said of its object.
ComponentConfig plan_streams(ComponentConfig config, const nlohmann::json& said,
                             const std::map<std::string, Readers>& readers, const Planning& planning) {
  config.opening["streams"] = nlohmann::json::object();
  if (planning.options().has("config")) config.opening["config"] = json_of(planning.options().node("config"));
  for (const auto& [declared, stream] : said.at("streams").items()) {
    const std::string name = declared == kDefaultStream ? planning.stream({}).name : declared;
    std::vector<std::string> fields = stream.at("fields");
    const auto read = readers.find(name);
    nlohmann::json& opened = config.opening["streams"][declared] = stream;
    if (read == readers.end() && (fields.empty() || stream.at("direct"))) continue;
    if (fields.empty()) fields = {kNoField};
    opened["index"] = config.streams.size();
    opened["exact"] = read != readers.end() && read->second == Readers::OnlyJava;
    config.streams.push_back({name,
                              {collect(fields, [](const std::string& field) { return Field{field}; })},
                              stream.at("direct")});
  }
  return config;
}

Traits traits_of(const ComponentConfig& config, const Planning& planning) {
  return {.keeps = config.is_stateful                     ? Keeps::State
                   : planning.options().flag("stateless") ? Keeps::Nothing
                                                          : Keeps::Foreign,
          .depends_on = DependsOn::TasksAndOrder,
          .timing = Timing::External,
          .acking = Acking::ByItself,
          .rejects = std::ranges::count(config.streams, kErrorsStream, &StreamSpec::name) == 0};
}

SpoutPlan plan_spout(ComponentConfig config, const Planning& planning) {
  if (planning.options().has("until-idle")) config.until_idle = planning.options().duration("until-idle");
  const auto shared = std::make_shared<const ComponentConfig>(std::move(config));
  return {.make = [shared](Context& context) { return make_java_spout(*shared, context); },
          .streams = shared->streams,
          .traits = traits_of(*shared, planning)};
}

BoltPlan plan_bolt(ComponentConfig config, const nlohmann::json& said, const Planning& planning) {
  planning.demand_whole();
  config.inputs = collect(planning.inputs(), &Input::schema);
  // The tuples in its windows are not in its state.
  config.is_stateful = said.value("stateful", false) && !said.value("windowed", false);
  config.is_saved = config.is_stateful || planning.options().flag("stateless");
  const auto shared = std::make_shared<const ComponentConfig>(std::move(config));
  return {.make = [shared](Context& context) { return make_java_bolt(*shared, context); },
          .streams = shared->streams,
          .traits = traits_of(*shared, planning),
          .emits = Emits::PerRow,
          .takes_ticks = true,
          .emits_unprompted = true};
}

class JvmClasses final : public LoadedClasses {
 public:
  explicit JvmClasses(const ObjectOrder& order)
      : jvm_(std::make_shared<Jvm>(order.class_path, json_of_order(order))),
        said_(nlohmann::json::parse(jvm_->answer())),
        objects_(collect(said_, read_object)) {}

  const std::string& answer() const override { return jvm_->answer(); }
  const std::vector<LoadedObject>& objects() const override { return objects_; }

  std::shared_ptr<const OperatorSpec> operator_for(const LoadedObject& object,
                                                   std::map<std::string, Readers> readers) override {
    const nlohmann::json& said = said_.at(static_cast<size_t>(&object - objects_.data()));
    const auto begin = [jvm = jvm_, key = object.key, planned = planned_, said,
                        readers = std::move(readers)](const Planning& planning) {
      ComponentConfig config{jvm, key};
      config.opening["objects"] =
          collect(planning.inputs(), [&](const Input& input) { return planned->contains(input.from); });
      planned->insert(planning.id());
      return plan_streams(std::move(config), said, readers, planning);
    };
    OperatorSpec spec{.name = short_name(object), .options = java_options(object.is_spout)};
    if (object.is_spout) {
      spec.plan = [=](const Planning& planning) { return plan_spout(begin(planning), planning); };
    } else {
      spec.plan = [=](const Planning& planning) { return plan_bolt(begin(planning), said, planning); };
    }
    return std::make_shared<const OperatorSpec>(std::move(spec));
  }

  std::shared_ptr<const LoadedGrouping> grouping_for(const LoadedObject& object,
                                                     std::string receiver) override {
    auto plan = [jvm = jvm_, key = object.key, planned = planned_,
                 receiver = std::move(receiver)](const Input& input) {
      return plan_java_grouping(jvm, key, receiver, input, planned->contains(input.from));
    };
    return std::make_shared<const LoadedGrouping>(LoadedGrouping{short_name(object), std::move(plan)});
  }

 private:
  std::shared_ptr<Jvm> jvm_;
  nlohmann::json said_;
  std::vector<LoadedObject> objects_;
  /// The ids of the Java components, each of which is planned before its readers. Only what one of them has
  /// emitted is turned back into objects, so that no input can have a class of its choice made.
  std::shared_ptr<std::set<std::string>> planned_ = std::make_shared<std::set<std::string>>();
};

}  // namespace
}  // namespace storm::java

namespace storm {

ClassLoader java_class_loader() {
  return [](const ObjectOrder& order) -> std::shared_ptr<LoadedClasses> {
    return std::make_shared<java::JvmClasses>(order);
  };
}

}  // namespace storm
