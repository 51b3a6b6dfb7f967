#include "operators/parse/typing.h"

#include <algorithm>
#include <array>

#include "engine/data/text.h"

namespace storm {
namespace {

void apply_types(const Planning& planning, std::vector<Field>& fields) {
  static const std::vector<std::string> kNames = {"int", "float", "bool", "text", "time"};
  constexpr std::array kTypes = {FieldType::Int, FieldType::Float, FieldType::Bool, FieldType::Text,
                                 FieldType::Time};
  const Node& types = planning.options().node("types");
  const Schema schema{fields};
  for (size_t i = 0; i < types.keys.size(); ++i) {
    const Node& name = types.keys[i];
    const auto type = planning.read().choice(types.items[i], "the type of " + quote(name.text), kNames);
    const std::optional<size_t> position = schema.find(name.text);
    if (!position) {
      planning.diagnostics().error(name.place, quote(planning.id()) + " makes no field " + quote(name.text),
                                   suggest(name.text, schema.names()));
    } else if (type) {
      fields[*position].type = kTypes[*type];
    }
  }
}

/// Whether the format has a conversion with one of these letters.
bool converts(std::string_view format, std::string_view letters) {
  for (size_t at = 0; (at = format.find('%', at)) != std::string_view::npos; ++at) {
    at = format.find_first_not_of("EO*-_^#0123456789", at + 1);
    if (at == std::string_view::npos) break;
    if (letters.find(format[at]) != std::string_view::npos) return true;
  }
  return false;
}

void check_time_format(const Planning& planning, const std::string& format,
                       const std::vector<Field>& fields) {
  if (format.find('%') == std::string::npos) {
    planning.error("time-format", "\"time-format\" holds no % conversion",
                   "write it as for strptime, such as \"%d/%m/%Y %H:%M:%S\"");
  } else if (converts(format, "Z")) {
    planning.error("time-format", "%Z cannot be read, since names such as CST stand for several zones",
                   "use %z for an offset, or write UTC or GMT as it stands");
  } else if (converts(format, "jUWVGg")) {
    planning.error("time-format", "weeks and days of the year (%j, %U, %W, %V, %G) cannot be read",
                   "the date needs its month and day");
  } else if (!converts(format, "YyFDsxc")) {
    planning.diagnostics().warn(planning.options().place("time-format"),
                                "\"time-format\" has no year, so every time falls in 1970");
  } else if (std::ranges::count(fields, FieldType::Time, &Field::type) == 0) {
    planning.diagnostics().warn(planning.options().place("time-format"),
                                "\"time-format\" has no effect, since no field is a time",
                                "name one in \"types\"");
  }
}

}  // namespace

OptionSpec types_option() {
  return {
      .name = "types",
      .type = OptionType::Map,
      .help = "Field to int, float, bool, text or time (milliseconds since 1970). Empty text becomes null."};
}

OptionSpec time_format_option() {
  return {.name = "time-format",
          .help = "How times are written, as for strptime; by default ISO 8601 or the nginx form."};
}

std::vector<Field> Typing::declared(FieldType as_read) const {
  std::vector<Field> all = fields;
  for (Field& field : all) {
    if (field.type == FieldType::Any) field.type = as_read;
  }
  return all;
}

Typing plan_typing(const Planning& planning, std::vector<Field> fields) {
  if (planning.options().has("types")) apply_types(planning, fields);
  const std::optional<std::string> format = planning.options().optional_text("time-format");
  if (format) check_time_format(planning, *format, fields);
  return {std::move(fields), {.time_format = format}};
}

FieldSources plan_field_sources(const Planning& planning) {
  const Node& option = planning.options().node("fields");
  const std::span<const Node> names = option.is_map() ? option.keys : option.one_or_many();
  if (names.empty()) planning.error("fields", "\"fields\" names no field");
  FieldSources planned;
  for (size_t i = 0; i < names.size(); ++i) {
    const bool mapped = option.is_map() && planning.read().text(option.items[i], quote(names[i].text));
    planned.fields.push_back({names[i].text});
    planned.sources.push_back(mapped ? option.items[i] : names[i]);
  }
  return planned;
}

}  // namespace storm
