#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>

#include "engine/api/registry.h"
#include "engine/base/text.h"
#include "operators/kit/formats/json_decoding.h"
#include "operators/kit/formats/json_lines.h"
#include "operators/kit/formats/json_path.h"
#include "operators/kit/formats/json_shapes.h"
#include "operators/kit/formats/json_value.h"
#include "operators/kit/formats/parser_bolt.h"
#include "operators/kit/formats/path_tally.h"

namespace storm {
namespace {

using simdjson::dom::element;

struct JsonParserConfig : KeyedParserConfig {
  std::vector<JsonPath> paths;
};

std::string explain(simdjson::error_code error) {
  switch (error) {
    case simdjson::DEPTH_ERROR:
      return fmt::format("the JSON is nested deeper than the limit of {} levels", kMostNesting);
    case simdjson::NUMBER_ERROR:
      return "not valid JSON, as a number is malformed or too large for a float";
    case simdjson::STRING_ERROR:
      return "not valid JSON, as a string has a bad escape";
    case simdjson::UNCLOSED_STRING:
      return "not valid JSON, as a string is never closed";
    case simdjson::UNESCAPED_CHARS:
      return "not valid JSON, as a string holds a tab or another control character";
    case simdjson::MEMALLOC:
      throw std::bad_alloc();
    default:
      return "not valid JSON";
  }
}

/// For what is likely part of an ordinary JSON file.
std::string remedy_for(std::string_view line) {
  if (line.starts_with('[')) return "put one object on each line, as `jq -c '.[]'` does";
  const bool spans_lines = line == "{" || line.ends_with(',');
  return spans_lines ? "put one whole object on each line, as `jq -c .` does" : "";
}

class JsonParser final : public ParserBolt {
 public:
  JsonParser(const JsonParserConfig& config, Context& context)
      : ParserBolt(config, context),
        config_(config),
        takes_arrays_(!config.keys.is_open &&
                      std::ranges::any_of(config.paths, &JsonPath::starts_with_index)),
        context_(context),
        tally_(config.keys, context),
        shapes_(config.paths) {}

  Coroutine finish(Output& /*out*/) override {
    tally_.finish();
    return {};
  }

 private:
  void parse(const Rows& rows, TextStore& store) override {
    // It holds nothing between calls, so the tasks on a thread share one, which stays in that core's cache.
    thread_local JsonLines shared;
    JsonLines& lines = shared;
    const std::span<const Value> inputs = rows.column(config_.field);
    lines.load(inputs, blocks_without_shapes_ > 0);
    if (blocks_without_shapes_ == 0) {
      parse_by_shapes(lines, rows, store);
    } else {
      --blocks_without_shapes_;
      if (config_.emits_records) rows.share_text_with(store);
      size_t row = lines.parse_objects([&](element root) { pick_values(root, store); },
                                       [&](size_t index) { take(rows, index, store); });
      for (; row < rows.size(); ++row) parse_line(lines, rows, row, store);
    }
    tally_.share();
  }

  void parse_by_shapes(JsonLines& lines, const Rows& rows, TextStore& store) {
    constexpr size_t kLeastMisses = 32;
    constexpr size_t kBlocksWithoutShapes = 256;
    constexpr size_t kAhead = 4;
    bool refers_to_input = config_.emits_records;
    size_t misses = 0;
    for (size_t row = 0; row < rows.size(); ++row) {
      lines.prefetch(row + kAhead);
      const std::span<Value> picked = values().first(config_.paths.size());
      if (shapes_.pick(lines, row, picked.data(), store)) {
        refers_to_input = refers_to_input || std::ranges::any_of(picked, &Value::is_view);
        tally_.count_record();
        take(rows, row, store);
      } else if (parse_line(lines, rows, row, store)) {
        // Trying to learn a line's shape costs more than parsing it, so a few failures end the tries.
        if (misses >= kLeastMisses / 4 || !shapes_.learn(lines.line(row), lines)) ++misses;
      }
    }
    if (refers_to_input) rows.share_text_with(store);
    if (misses < std::max(kLeastMisses, rows.size() / 3)) return;
    shapes_.forget();
    blocks_without_shapes_ = kBlocksWithoutShapes;
  }

  /// True if it was valid.
  bool parse_line(JsonLines& lines, const Rows& rows, size_t row, TextStore& store) {
    const std::string_view line = lines.line(row);
    element root;
    const simdjson::error_code error = lines.parse(row, root);
    if (error == simdjson::SUCCESS && (root.is_object() || (takes_arrays_ && root.is_array()))) {
      pick_values(root, store);
      take(rows, row, store);
      return true;
    }
    if (rows.column(config_.field)[row].is_null()) {
      accept_nulls(rows, row, store);
    } else if (!line.empty()) {
      reject(rows, row, error == simdjson::SUCCESS ? "not a JSON object" : explain(error), remedy_for(line));
    }
    return false;
  }

  void pick_values(element root, TextStore& store) {
    Value* value = values().data();
    uint8_t* ever_found = tally_.found();
    for (const JsonPath& path : config_.paths) {
      element found = root;
      const bool has_it = path.follow(found);
      *value++ = has_it ? value_of(found, store) : Value();
      *ever_found++ |= static_cast<uint8_t>(has_it);
    }
    for (const std::string& name : config_.taken) {
      if (root[name].error() == simdjson::SUCCESS)
        refuse_taken_name(quote(context_.component_id()) + ": ", name);
    }
    if (!tally_.count_record() || !root.is_object()) return;
    for (const auto member : simdjson::dom::object(root)) tally_.show_key(member.key);
  }

  void take(const Rows& rows, size_t row, TextStore& store) {
    const Value& input = rows.column(config_.field)[row];
    // No JSON grows by more than this when it is packed.
    constexpr size_t kMostGrowth = 4;
    const auto is_too_large = [](const Value& value) {
      return value.is_nested() && value.bytes().size() > kMostNestedBytes;
    };
    if (input.bytes().size() > kMostNestedBytes / kMostGrowth &&
        std::ranges::any_of(values().first(config_.paths.size()), is_too_large))
      return reject(rows, row, "a value is " + past_nested_size());
    if (config_.emits_records) {
      values()[config_.paths.size()] = as_record(input, store);
      values().back() = Value();
    }
    accept(rows, row, store);
  }

  /// On one line.
  static Value as_record(const Value& input, TextStore& store) {
    if (!input.is_text()) return input;
    const std::string_view json = trim(without_byte_order_mark(input.as_text()));
    const bool spans_lines =
        json.find('\n') != std::string_view::npos || json.find('\r') != std::string_view::npos;
    return Value::of_text(spans_lines ? compact_json(json, store) : json);
  }

  const JsonParserConfig& config_;
  bool takes_arrays_;
  Context& context_;
  PathTally tally_;
  JsonShapes shapes_;
  /// Where too few lines have a known shape, they are parsed together for a while.
  size_t blocks_without_shapes_ = 0;
};

BoltPlan plan_json_parser(const Planning& planning) {
  const FieldSources named = plan_field_sources(planning);
  const JsonParserConfig config{plan_keyed_parser(planning, named),
                                plan_json_paths(named.sources, planning.diagnostics())};
  return parser_plan(planning, config, FieldType::Any, tasks_of<JsonParser>(config));
}

}  // namespace

OperatorSpec json_parser_operator() {
  return {.name = "json-parser",
          .summary =
              "Reads a field as a JSON object, and emits it or the named values, with null for missing ones.",
          .options = {parsed_field_option(),
                      {.name = "fields",
                       .type = OptionType::FieldsOrMap,
                       .help = "The values to emit: their keys, or each field's name to a path such as "
                               "user.name or tags[0]. By default the whole record passes on, and later "
                               "components name what they need."},
                      types_option(),
                      time_format_option(),
                      year_option(),
                      zone_option(),
                      keep_option()},
          .example = R"(spouts:
  - id: lines
    type: values
    options: {fields: [line], rows: [['{"at": "2026-03-01T12:00:00Z", "user": {"name": "ada"}}']]}
bolts:
  - id: parse
    type: json-parser
    options:
      fields: {at: at, name: user.name}
      types: {at: time}
streams:
  - {from: lines, to: parse}
)",
          .plan = plan_json_parser};
}

}  // namespace storm
