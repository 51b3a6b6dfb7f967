#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "engine/api/registry.h"
#include "engine/base/text.h"
#include "operators/kit/printing/printer_tasks.h"
#include "operators/kit/sort/sort_option.h"

namespace storm {
namespace {

constexpr int64_t kMostDecimals = 30;

std::optional<Format> format_named(const std::string& name) {
  const auto found = std::ranges::find(format_names(), name);
  if (found == format_names().end()) return std::nullopt;
  return static_cast<Format>(found - format_names().begin());
}

/// The format that a file's name promises, if any. It reports one that cannot be written.
std::optional<Format> format_of_file(const Planning& planning, std::filesystem::path path) {
  static const std::map<std::string, Format> kFormats = {{".json", Format::Json},   {".jsonl", Format::Json},
                                                         {".ndjson", Format::Json}, {".csv", Format::Csv},
                                                         {".tsv", Format::Tsv},     {".tab", Format::Tsv}};
  static const std::set<std::string> kBinary = {".parquet", ".avro", ".xlsx", ".xls", ".ods"};
  static const std::set<std::string> kArchives = {".zip", ".bz2",  ".xz",  ".lz4", ".7z",
                                                  ".br",  ".gzip", ".tar", ".tgz", ".zstd"};
  const auto extension = [&] { return ascii_lower(path.extension().string()); };
  if (extension() == ".gz" || extension() == ".zst") path.replace_extension();
  if (kBinary.contains(extension())) {
    planning.error(
        "path", fmt::format("a printer writes text, so it cannot make a {} file", extension()),
        extension() == ".parquet"
            ? R"(write a .csv file, and then run: duckdb -c "COPY (FROM 'out.csv') TO 'out.parquet'")"
            : "write a .csv or .jsonl file, and convert that");
  } else if (kArchives.contains(extension())) {
    planning.error("path", fmt::format("a printer cannot make a {} file", extension()),
                   "end the name in .gz or .zst to compress it");
  }
  const auto found = kFormats.find(extension());
  return found == kFormats.end() ? std::nullopt : std::optional(found->second);
}

/// The one layout of the option `fields`.
void plan_chosen_fields(const Planning& planning, PrinterConfig& config) {
  std::vector<FieldRef> fields = planning.fields("fields");
  const auto has = [&](const std::string& name) {
    return std::ranges::count(fields, name, &Field::name) > 0;
  };
  if (fields.empty()) planning.error("fields", R"("fields" names no field)");
  if (const auto name = Schema{{fields.begin(), fields.end()}}.repeated_name())
    planning.error("fields", fmt::format("\"fields\" names {} twice", quote(*name)));
  if (config.with_task && has("task")) planning.error("with-task", R"("fields" already has a field "task")");
  for (const auto& [name, direction] : sort_names(planning)) {
    if (has(name.text) || (config.with_task && name.text == "task") ||
        !planning.main_input().schema.find(name.text))
      continue;
    fields.push_back(planning.field(name));
    ++config.unprinted;
  }
  for (const PathPattern::Part& part :
       config.files ? config.files->parts : std::vector<PathPattern::Part>()) {
    if (has(part.field.name) || (config.with_task && part.field.name == "task")) continue;
    fields.push_back(planning.field(Node::scalar(part.field.name, planning.options().place("path"))));
    ++config.unprinted;
  }
  config.layouts = {collect(fields, [](const Field& field) { return PrintedField{field}; })};
  for (size_t input = 0; input < planning.inputs().size(); ++input)
    config.inputs.push_back(
        {0, collect(fields, [&](const FieldRef& field) { return field.positions[input]; })});
}

/// Inputs with the same names share a layout, in whatever order they have them.
void plan_layouts(const Planning& planning, PrinterConfig& config) {
  for (const Input& input : planning.inputs()) {
    const Schema& schema = input.schema;
    schema.demand_whole();
    const auto fits = [&](const std::vector<PrintedField>& layout) {
      return layout.size() == schema.size() && std::ranges::all_of(layout, [&](const PrintedField& field) {
               const std::optional<size_t> position = schema.find(field.name);
               return position && schema.fields[*position].role == field.role;
             });
    };
    const auto layout =
        static_cast<size_t>(std::ranges::find_if(config.layouts, fits) - config.layouts.begin());
    if (layout == config.layouts.size()) {
      config.layouts.emplace_back();
      for (const Field& field : schema.fields) config.layouts.back().push_back({field});
    }
    config.inputs.push_back({layout});
    for (PrintedField& field : config.layouts[layout]) {
      const size_t position = schema.find(field.name).value_or(0);
      field.type = common_type(field.type, schema.fields[position].type);
      config.inputs.back().positions.push_back(position);
    }
    if (config.with_task && schema.find("task")) {
      planning.error("with-task", fmt::format("{} already has a field \"task\"", quote(input.from)));
    }
  }
}

void plan_decimals(const Planning& planning, PrinterConfig& config) {
  if (!planning.options().has("decimals")) return;
  const Node& decimals = planning.options().node("decimals");
  for (size_t i = 0; i < decimals.keys.size(); ++i) {
    const std::string name = planning.field(decimals.keys[i]).name;
    const auto places = planning.read().integer(decimals.items[i], "the number of places", 0, kMostDecimals);
    for (auto& layout : config.layouts) {
      const auto field = std::ranges::find(layout, name, &PrintedField::name);
      if (field == layout.end()) continue;
      field->decimals = places;
      if (field->role == FieldRole::Decoded) field->role = FieldRole::Set;
    }
  }
}

void plan_sort(const Planning& planning, PrinterConfig& config) {
  for (const auto& [name, direction] : sort_names(planning)) {
    const bool by_task = config.with_task && name.text == "task";
    PrinterConfig::SortField& sorted = config.sort.emplace_back(
        PrinterConfig::SortField{by_task ? FieldType::Int : planning.field(name).type, direction});
    for (const std::vector<PrintedField>& layout : config.layouts)
      sorted.positions.push_back(
          static_cast<size_t>(std::ranges::find(layout, name.text, &PrintedField::name) - layout.begin()));
  }
}

void plan_path(const Planning& planning, PrinterConfig& config) {
  const std::optional<std::string> written = planning.options().optional_text("path");
  if (!written || written == "-") return;
  std::optional<PathPattern> pattern = PathPattern::read(*written);
  if (!pattern)
    return planning.error("path", R"(a { in "path" needs the name of a field and a })",
                          "write {{ for a brace");
  const std::optional<Format> promised = format_of_file(planning, *written);
  if (!config.format) config.format = promised;
  pattern->folder = planning.path(pattern->folder);
  if (pattern->parts.empty()) {
    config.path = pattern->folder;
  } else {
    config.files = std::move(pattern);
  }
}

void plan_file_fields(const Planning& planning, PrinterConfig& config) {
  config.file_fields.resize(config.layouts.size());
  for (PathPattern::Part& part : config.files->parts) {
    const std::string name = part.field.name;
    if (!config.with_task || name != "task")
      part.field = planning.field(Node::scalar(name, planning.options().place("path")));
    if (!part.field.zone.empty()) part.clock = Zone::named(part.field.zone);
    for (size_t i = 0; i < config.layouts.size(); ++i) {
      const std::vector<PrintedField>& layout = config.layouts[i];
      config.file_fields[i].push_back(
          static_cast<size_t>(std::ranges::find(layout, name, &Field::name) - layout.begin()));
    }
  }
}

Destination destination_of(const PrinterConfig& config) {
  if (config.files)
    return {Destination::Kind::File, std::filesystem::path(config.files->folder) / config.files->text()};
  return {config.path ? Destination::Kind::File : Destination::Kind::Stdout, config.path.value_or("")};
}

/// Whole records may take their columns from the first, and only one task gets them in the input's order.
DependsOn dependence_of(const PrinterConfig& config, bool prints_records) {
  const bool takes_first_rows = config.limit && config.sort.empty();
  if (config.with_task || (takes_first_rows && prints_records)) return DependsOn::TasksAndOrder;
  return takes_first_rows ? DependsOn::Order : prints_records ? DependsOn::Tasks : DependsOn::Nothing;
}

SinkPlan plan_printer(const Planning& planning) {
  const Options& options = planning.options();
  PrinterConfig config{.format = format_named(options.optional_text("format").value_or("")),
                       .limit = options.optional_count("limit"),
                       .with_task = options.flag("with-task"),
                       .raw = options.flag("raw")};
  plan_path(planning, config);
  (options.has("fields") ? plan_chosen_fields : plan_layouts)(planning, config);
  if (config.with_task) {
    for (auto& layout : config.layouts) layout.insert(layout.begin(), {{"task", FieldType::Int}});
  }
  if (const auto obstacle = config.format == Format::Lines ? obstacle_to_lines(config) : std::nullopt)
    planning.error("format", *obstacle, R"(name one of them in "fields", or use tsv)");
  plan_decimals(planning, config);
  plan_sort(planning, config);
  if (config.files) plan_file_fields(planning, config);
  const bool prints_records =
      !options.has("fields") && std::ranges::any_of(planning.inputs(), &Schema::is_open, &Input::schema);
  return {.make = config.sort.empty() ? streaming_printer_tasks(config) : sorting_printer_tasks(config),
          .traits = {.keeps = config.sort.empty() && !config.limit && !config.files ? Keeps::Nothing
                                                                                    : Keeps::State,
                     .rescales = Rescales::ByCopy,
                     .depends_on = dependence_of(config, prints_records),
                     .rejects = prints_records},
          .destination = destination_of(config),
          .awaited = config.sort.empty()
                         ? AwaitedInputs()
                         : planning.await_all(R"(leave out "sort"; a ranker can order each window)"),
          .shows_order = config.sort.empty()};
}

}  // namespace

OperatorSpec printer_operator() {
  return {
      .name = "printer",
      .summary = "Prints rows as they come, or at the end when sorting.",
      .options = {{.name = "format",
                   .type = OptionType::Choice,
                   .help = "By default that of the file's extension, or table on a terminal; else lines for "
                           "one field, tsv for more, and json or csv for whole records.",
                   .choices = format_names()},
                  {.name = "path",
                   .help = "A file to write in place of stdout. One that ends in .gz or .zst is compressed. "
                           "With {field} in it, rows go to a file for each value.",
                   .may_change = true},
                  {.name = "fields", .type = OptionType::Fields, .help = "Print only these, in this order."},
                  {.name = "sort",
                   .type = OptionType::Fields,
                   .help =
                       "The fields to sort by, with - before each descending one. Ties go by all fields."},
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
