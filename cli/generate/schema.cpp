#include <fmt/core.h>

#include <cctype>
#include <nlohmann/json.hpp>

#include "cli/generate/generated.h"
#include "cli/generate/schema_frame.h"

namespace storm {
namespace {

using Json = nlohmann::ordered_json;

Json defined(const std::string& name) {
  return {{"$ref", "#/definitions/" + name}};
}

Json or_placeholder(Json alternatives) {
  alternatives.push_back(defined("placeholder"));
  return {{"anyOf", std::move(alternatives)}};
}

/// One of several names, for each of which an editor shows its own text.
Json explained(const std::string& name, const std::string& summary) {
  return {{"const", name}, {"description", summary}};
}

Json value_schema(const OptionSpec& option);

Json map_schema(const OptionSpec& option) {
  Json schema = {{"type", "object"}};
  for (const EntrySpec& entry : option.entries) {
    schema["additionalProperties"] = false;
    schema["properties"][entry.name] = entry.type ? value_schema({.type = *entry.type}) : Json::object();
  }
  return schema;
}

Json value_schema(const OptionSpec& option) {
  switch (option.type) {
    case OptionType::Text:
    case OptionType::Field:
      return defined("text");
    case OptionType::Texts:
    case OptionType::Fields:
      return defined("texts");
    case OptionType::Flag:
      return defined("flag");
    case OptionType::Integer: {
      Json range = {{"type", "integer"}, {"minimum", option.least}};
      if (option.most != INT64_MAX) range["maximum"] = option.most;
      return or_placeholder(Json::array({range}));
    }
    case OptionType::Number:
      return defined("number");
    case OptionType::Period:
      return defined("duration");
    case OptionType::Size:
      return defined("size");
    case OptionType::Choice:
      return or_placeholder(Json::array({{{"enum", option.choices}}}));
    case OptionType::List:
      if (option.entries.empty()) return {{"type", "array"}};
      return {{"type", "array"}, {"items", map_schema(option)}};
    case OptionType::Map:
      return map_schema(option);
    case OptionType::MapOrNone:
      return or_placeholder(Json::array({map_schema(option), {{"const", "none"}}}));
    case OptionType::FieldsOrMap:
    case OptionType::TextsOrMap:
      break;
  }
  return {{"anyOf", Json::array({defined("texts"), {{"type", "object"}}})}};
}

Json option_schema(const OptionSpec& option) {
  // In this draft, all beside a $ref is ignored.
  Json schema = {{"description", option.help}, {"allOf", Json::array({value_schema(option)})}};
  if (option.fallback) {
    const Json literal = Json::parse(*option.fallback, nullptr, false);
    schema["default"] = literal.is_discarded() ? Json(*option.fallback) : literal;
  }
  return schema;
}

/// What holds for a component of this type.
Json operator_rule(const OperatorSpec& spec) {
  Json rule;
  rule["if"]["required"] = Json::array({"type"});
  rule["if"]["properties"]["type"]["const"] = spec.name;
  Json options = {{"additionalProperties", false}, {"properties", Json::object()}};
  for (const OptionSpec& option : spec.options) {
    options["properties"][option.name] = option_schema(option);
    if (option.required) options["required"].push_back(option.name);
  }
  if (options.contains("required")) {
    options["type"] = "object";
    rule["then"]["required"] = Json::array({"options"});
  }
  rule["then"]["properties"]["options"] = std::move(options);
  return rule;
}

Json component_schema(bool is_spout, const Registry& registry) {
  Json types = Json::array();
  Json rules = Json::array({defined("component")});
  for (const OperatorSpec& spec : registry.operators()) {
    if ((spec.role() == Role::Spout) != is_spout) continue;
    types.push_back(explained(spec.name, spec.summary));
    rules.push_back(operator_rule(spec));
  }
  Json schema;
  schema["properties"]["type"] = or_placeholder(std::move(types));
  schema["allOf"] = std::move(rules);
  return schema;
}

/// Editors offer the plain names. The pattern admits any letter case, and - or _ anywhere.
Json grouping_type_schema() {
  std::string spellings;
  for (const std::string& name : grouping_names()) {
    if (!spellings.empty()) spellings += '|';
    for (const char c : name) {
      if (c != '-') spellings += fmt::format("[{}{}][-_]*", c, static_cast<char>(std::toupper(c)));
    }
  }
  return or_placeholder(
      Json::array({{{"enum", grouping_names()}},
                   {{"type", "string"}, {"pattern", fmt::format("^[-_]*({})$", spellings)}}}));
}

}  // namespace

std::string topology_schema(const Registry& registry) {
  Json customs = Json::array();
  for (const GroupingSpec& spec : registry.groupings()) customs.push_back(explained(spec.name, spec.summary));

  Json schema = Json::parse(kSchemaFrame);
  Json& definitions = schema["definitions"];
  definitions["grouping-type"] = grouping_type_schema();
  definitions["custom-grouping"] = or_placeholder(std::move(customs));
  definitions["spout"] = component_schema(true, registry);
  definitions["bolt"] = component_schema(false, registry);
  return schema.dump(2) + "\n";
}

}  // namespace storm
