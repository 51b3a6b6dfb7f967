#include "operators/io/printer.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "engine/api/registry.h"
#include "engine/data/text.h"

namespace storm {
namespace {

constexpr int64_t kMostDecimals = 30;

std::optional<Format> format_named(const std::string& name) {
  const auto found = std::ranges::find(format_names(), name);
  if (found == format_names().end()) return std::nullopt;
  return static_cast<Format>(found - format_names().begin());
}

Format format_of_file(const std::string& path) {
  const std::string extension = ascii_lower(std::filesystem::path(path).extension().string());
  if (extension == ".json" || extension == ".jsonl" || extension == ".ndjson") return Format::Json;
  return extension == ".csv" ? Format::Csv : Format::Tsv;
}

/// Inputs with the same names share a layout, in whatever order they have them.
void plan_layouts(const Planning& planning, PrinterConfig& config) {
  for (const Input& input : planning.inputs()) {
    const Schema& schema = input.schema;
    const auto fits = [&](const std::vector<PrintedField>& layout) {
      return layout.size() == schema.size() && std::ranges::all_of(layout, [&](const PrintedField& field) {
               return schema.find(field.name).has_value();
             });
    };
    const auto layout =
        static_cast<size_t>(std::ranges::find_if(config.layouts, fits) - config.layouts.begin());
    if (layout == config.layouts.size()) {
      config.layouts.emplace_back();
      for (const Field& field : schema.fields) config.layouts.back().push_back({field});
    }
    config.inputs.push_back({layout});
    for (const PrintedField& field : config.layouts[layout]) {
      config.inputs.back().positions.push_back(schema.find(field.name).value_or(0));
    }
    if (config.with_task && schema.find("task")) {
      planning.error("with-task", fmt::format("{} already has a field \"task\"", quote(input.from)));
    }
  }
  if (!config.with_task) return;
  for (auto& layout : config.layouts) layout.insert(layout.begin(), {{"task", FieldType::Int}});
}

void plan_decimals(const Planning& planning, PrinterConfig& config) {
  if (!planning.options().has("decimals")) return;
  const Node& decimals = planning.options().node("decimals");
  for (size_t i = 0; i < decimals.keys.size(); ++i) {
    const std::string name = planning.field(decimals.keys[i]).name;
    const auto places = planning.read().integer(decimals.items[i], "the number of places", 0, kMostDecimals);
    for (auto& layout : config.layouts) {
      const auto field = std::ranges::find(layout, name, &PrintedField::name);
      if (field != layout.end()) field->decimals = places;
    }
  }
}

void plan_sort(const Planning& planning, PrinterConfig& config) {
  if (!planning.options().has("sort")) return;
  for (Node name : planning.options().node("sort").one_or_many()) {
    const bool descending = name.text.starts_with('-') && !planning.main_input().schema.find(name.text);
    if (descending) name.text.erase(0, 1);
    const bool by_task = config.with_task && name.text == "task";
    config.sort.push_back({by_task ? std::nullopt : std::optional(planning.field(name)),
                           descending ? Direction::Descending : Direction::Ascending});
  }
}

Blueprint plan_printer(const Planning& planning) {
  const Options& options = planning.options();
  PrinterConfig config{.format = format_named(options.optional_text("format").value_or("")),
                       .limit = options.optional_count("limit"),
                       .with_task = options.flag("with-task"),
                       .raw = options.flag("raw")};
  if (const auto path = options.optional_text("path"); path && path != "-") {
    config.path = planning.path(*path);
    config.format = config.format.value_or(format_of_file(*path));
  }
  plan_layouts(planning, config);
  plan_decimals(planning, config);
  plan_sort(planning, config);
  const auto shared = std::make_shared<const PrinterConfig>(config);
  return {.make_bolt = [shared](Context& context) { return make_printer(*shared, context); },
          .output_path = config.path,
          .prints = !config.path,
          .depends_on_tasks = config.with_task,
          .depends_on_order = config.with_task || (config.limit && config.sort.empty()),
          .needs_one_process = true,
          .keeps = config.sort.empty() && !config.limit ? Keeps::Nothing : Keeps::State};
}

}  // namespace

OperatorSpec printer_operator() {
  return {
      .name = "printer",
      .role = Role::Sink,
      .summary = "Prints rows as they come, or at the end when sorting.",
      .options =
          {{.name = "format",
            .type = OptionType::Choice,
            .help =
                "By default a file's follows its extension, and stdout's is table on a terminal, else tsv.",
            .choices = format_names()},
           {.name = "path", .help = "A file to write in place of stdout.", .may_change = true},
           {.name = "sort",
            .type = OptionType::Fields,
            .help = "The fields to sort by, with - before each descending one. Ties go by all fields."},
           {.name = "limit", .type = OptionType::Integer, .help = "Print only this many rows."},
           {.name = "decimals",
            .type = OptionType::Map,
            .help = "Fields, each with the places to round it to."},
           {.name = "with-task",
            .type = OptionType::Flag,
            .help = "Put the field task, the index of the printing task, first.",
            .fallback = "false"},
           {.name = "raw",
            .type = OptionType::Flag,
            .help = "In csv, put no ' before text that a spreadsheet would take for a formula.",
            .fallback = "false"}},
      .example = R"(spouts:
  - {id: prices, type: values, options: {fields: [item, price], rows: [[nut, 0.1], [bolt, 0.256]]}}
bolts:
  - id: print
    type: printer
    options: {format: csv, sort: [-price], decimals: {price: 2}}
streams:
  - {from: prices, to: print}
)",
      .plan = plan_printer};
}

}  // namespace storm
