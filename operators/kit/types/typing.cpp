#include "operators/kit/types/typing.h"

#include <algorithm>
#include <array>

#include "engine/base/text.h"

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

/// A field with a type is decoded even if nothing names it, so that a misfit is found.
FieldSources demanded_sources(const Planning& planning) {
  FieldSources planned;
  if (planning.options().has("types")) planned.sources = planning.options().node("types").keys;
  for (const std::string& name : planning.demand()->names) {
    if (std::ranges::count(planned.sources, name, &Node::text) == 0)
      planned.sources.push_back(Node::scalar(name, planning.options().place("fields")));
  }
  for (const Node& source : planned.sources)
    planned.fields.push_back(
        {.name = source.text, .role = FieldRole::Decoded, .demands = {planning.demand()}});
  std::ranges::move(planning.record_fields(), std::back_inserter(planned.fields));
  return planned;
}

void check_time_format(const Planning& planning, const TimeFormat& format, const std::vector<Field>& fields) {
  const auto warn = [&](const std::string& message, const std::string& hint) {
    planning.diagnostics().warn(planning.options().place("time-format"), message, hint);
  };
  if (format.text().find('%') == std::string::npos) {
    planning.error("time-format", "\"time-format\" holds no % conversion",
                   "write it as for strptime, such as \"%d/%m/%Y %H:%M:%S\"");
  } else if (format.unknown_code()) {
    planning.error("time-format", fmt::format("{} is no code of strptime", quote(*format.unknown_code())),
                   "%f reads a fraction of a second, and %% a percent sign");
  } else if (format.has("Il") && !format.has("pP")) {
    planning.error("time-format", "an hour from 1 to 12 needs %p, for AM or PM", "%H reads one from 0 to 23");
  } else if (std::ranges::count(fields, FieldType::Time, &Field::type) == 0) {
    warn("\"time-format\" has no effect, since no field is a time", "name one in \"types\"");
  } else if (!format.has_year() && !format.has("bBhmjUVW")) {
    warn("\"time-format\" has no month, so every time falls in January", "%m reads a month, and %M a minute");
  }
}

std::optional<TimeFormat> plan_time_format(const Planning& planning, const std::vector<Field>& fields,
                                           bool has_times_without_year) {
  const Options& options = planning.options();
  const std::optional<int> year = given_year(options);
  std::optional<TimeFormat> format;
  if (options.has("time-format"))
    check_time_format(planning, format.emplace(options.text("time-format"), year), fields);
  if (year && (format ? format->has_year() : !has_times_without_year)) {
    planning.diagnostics().warn(options.place("year"),
                                R"("year" has no effect without a "time-format" that lacks one)");
  }
  return format;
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
          .help =
              "How times are written, as for strptime and with %f for a fraction; by default ISO 8601, the "
              "nginx form or a count since 1970."};
}

OptionSpec year_option() {
  return {.name = "year",
          .type = OptionType::Integer,
          .help = "The year of times that have none; by default the latest that is at most a day ahead.",
          .least = 1000,
          .most = 9999};
}

OptionSpec zone_option() {
  return {.name = "zone",
          .help = "The time zone of times that have no offset, such as Europe/Berlin; by default UTC."};
}

std::optional<int> given_year(const Options& options) {
  return options.has("year") ? std::optional(static_cast<int>(options.integer("year"))) : std::nullopt;
}

std::vector<Field> Typing::declared(FieldType as_read) const {
  std::vector<Field> all = fields;
  for (Field& field : all) {
    if (field.type == FieldType::Any) field.type = as_read;
  }
  return all;
}

Typing plan_typing(const Planning& planning, std::vector<Field> fields, bool has_times_without_year) {
  if (planning.options().has("types")) apply_types(planning, fields);
  Notation notation{.time_format = plan_time_format(planning, fields, has_times_without_year)};
  if (planning.options().has("zone")) {
    notation.zone = Zone::read(planning.options().node("zone"), planning.read());
    if (std::ranges::count(fields, FieldType::Time, &Field::type) == 0) {
      planning.diagnostics().warn(planning.options().place("zone"),
                                  R"("zone" has no effect, since no field is a time)",
                                  R"(name one in "types")");
    }
  }
  return {std::move(fields), std::move(notation)};
}

FieldSources plan_field_sources(const Planning& planning) {
  if (!planning.options().has("fields")) return demanded_sources(planning);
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
