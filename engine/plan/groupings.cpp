#include "engine/plan/groupings.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/plan/java_classes.h"

namespace storm {
namespace {

bool hashes_fields(GroupingType type) {
  return type == GroupingType::Fields || type == GroupingType::PartialKey;
}

std::string without_style(std::string_view name) {
  std::string plain = ascii_lower(name);
  std::erase_if(plain, [](char c) { return c == '-' || c == '_'; });
  return plain;
}

std::optional<GroupingType> parse_type(const Node& type, Diagnostics& diagnostics) {
  const auto& names = grouping_names();
  const auto found = std::ranges::find(names, without_style(type.text), without_style);
  if (found != names.end()) return static_cast<GroupingType>(found - names.begin());
  diagnostics.error(type.place, fmt::format("unknown grouping {}", quote(type.text)),
                    suggest(type.text, names));
  return std::nullopt;
}

void check_custom(const GroupingDef& def, const Registry& registry, Diagnostics& diagnostics) {
  if (def.java || def.loaded) {
    if (def.java) check_class(*def.java, JavaUse::Grouping, registry, diagnostics);
    if (def.name || def.lua || (def.args && !def.args->one_or_many().empty()))
      diagnostics.error(def.place, R"(a grouping with a "customClass" takes no "name", "lua" or "args")");
    return;
  }
  const std::vector<std::string> names = collect(registry.groupings(), &GroupingSpec::name);
  if (def.name.has_value() == (def.lua && registry.script_grouping() != nullptr)) {
    diagnostics.error(def.place, R"(a custom grouping needs either "name" or "lua")",
                      "the names are: " + join(names));
  } else if (def.name && registry.find_grouping(def.name->text) == nullptr) {
    diagnostics.error(def.name->place, fmt::format("unknown custom grouping {}", quote(def.name->text)),
                      suggest(def.name->text, names));
  }
}

std::vector<size_t> positions_of(const Node& names, const Input& input, Diagnostics& diagnostics) {
  std::vector<size_t> positions;
  for (const Node& name : names.one_or_many())
    positions.push_back(find_field(input, name.text, name.place, diagnostics).value_or(0));
  return positions;
}

GroupingPlan plan_java_grouping(const JavaObject& object, const GroupedStream& stream,
                                const Registry& registry, Diagnostics& diagnostics) {
  Diagnostics reported_before;
  const JavaClass* known = check_class(object, JavaUse::Grouping, registry, reported_before);
  const std::optional<JavaGrouping> java =
      known != nullptr ? known->grouping(object, stream.receiving_tasks, diagnostics) : std::nullopt;
  if (!java) return {};
  GroupingPlan grouping{.type = java->type, .name = java->name, .make = java->make};
  if (!hashes_fields(grouping.type)) return grouping;
  grouping.fields = java->fields ? positions_of(*java->fields, stream.input, diagnostics)
                                 : std::vector{find_default_field(stream.input, "constructorArgs",
                                                                  object.class_name.place, diagnostics)};
  return grouping;
}

GroupingType default_type(const GroupedStream& stream) {
  if (stream.input.signals) return GroupingType::All;
  return stream.key ? GroupingType::Fields : GroupingType::Shuffle;
}

void check_direct(const GroupingDef& def, GroupingType type, const GroupedStream& stream,
                  Diagnostics& diagnostics) {
  if (stream.direct == (type == GroupingType::Direct)) return;
  const Place& place = def.type ? def.type->place : def.place;
  if (stream.direct) {
    diagnostics.error(place,
                      fmt::format("{} names the receiver of each tuple, so this grouping must be direct",
                                  quote(stream.input.from)));
  } else {
    diagnostics.error(
        place, fmt::format("a direct grouping needs a sender that names its receivers, and {} does not",
                           quote(stream.input.from)));
  }
}

}  // namespace

std::string stream_name(const StreamDef& def) {
  return def.grouping.stream ? def.grouping.stream->text : std::string(kDefaultStream);
}

std::optional<GroupingType> check_grouping(const GroupingDef& def, const Registry& registry,
                                           Diagnostics& diagnostics) {
  const std::optional<GroupingType> type = def.type ? parse_type(*def.type, diagnostics) : std::nullopt;
  if (def.type && !type) return std::nullopt;
  if (type == GroupingType::Custom) {
    check_custom(def, registry, diagnostics);
    return type;
  }
  if (def.java)
    diagnostics.error(def.java->class_name.place, "only a grouping of type custom takes \"customClass\"");
  if (const auto& custom_key = def.name ? def.name : def.lua) {
    diagnostics.error(custom_key->place, "only a grouping of type custom takes \"name\" or \"lua\"");
  }
  if (def.args && !def.args->one_or_many().empty() && !(type && hashes_fields(*type))) {
    diagnostics.error(def.args->place,
                      "only a grouping of type fields, partial-key or custom takes \"args\"");
  }
  return type;
}

GroupingPlan plan_grouping(const GroupingDef& def, std::optional<GroupingType> type,
                           const GroupedStream& stream, const Registry& registry, Diagnostics& diagnostics) {
  GroupingPlan grouping{.type = type.value_or(default_type(stream))};
  if (type || !def.type) check_direct(def, grouping.type, stream, diagnostics);
  if (def.loaded)
    return {.type = GroupingType::Custom, .name = def.loaded->name, .make = def.loaded->plan(stream.input)};
  if (def.java) return plan_java_grouping(*def.java, stream, registry, diagnostics);
  if (def.args) {
    grouping.fields = positions_of(*def.args, stream.input, diagnostics);
  } else if (hashes_fields(grouping.type) && stream.key) {
    grouping.fields = *stream.key;
  } else if (hashes_fields(grouping.type)) {
    diagnostics.error(def.place, "this grouping needs \"args\": the fields to group by",
                      "choose from: " + join(stream.input.schema.shown_names()));
  }
  if (hashes_fields(grouping.type) && grouping.fields.empty()) grouping.type = GroupingType::Global;
  if (const GroupingSpec* custom = def.name ? registry.find_grouping(def.name->text) : nullptr) {
    if (grouping.fields.empty())
      grouping.fields = {find_default_field(stream.input, "args", def.place, diagnostics)};
    grouping.name = custom->name;
    grouping.make = custom->plan(grouping.fields);
  } else if (def.lua && stream.input.stream == kErrorsStream) {
    diagnostics.error(def.lua->place,
                      "a script cannot route the stream errors, which is where its own errors go");
  } else if (def.lua && registry.script_grouping() != nullptr) {
    grouping.script = def.lua->text;
    grouping.make = registry.script_grouping()(*def.lua, stream.input, diagnostics);
  }
  return grouping;
}

std::string describe_grouping(const GroupingPlan& grouping, const Schema& schema) {
  if (grouping.type == GroupingType::Custom)
    return fmt::format("custom({})", grouping.is_script() ? "lua" : grouping.name);
  const std::string& name = name_of(grouping.type);
  return hashes_fields(grouping.type) ? fmt::format("{}({})", name, join(schema.names_at(grouping.fields)))
                                      : name;
}

}  // namespace storm
