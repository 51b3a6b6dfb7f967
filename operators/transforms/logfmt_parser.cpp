#include <algorithm>

#include "engine/api/registry.h"
#include "engine/base/text.h"
#include "engine/tuple/nested.h"
#include "operators/kit/formats/logfmt.h"
#include "operators/kit/formats/parser_bolt.h"
#include "operators/kit/formats/path_tally.h"

namespace storm {
namespace {

class LogfmtParser final : public ParserBolt {
 public:
  LogfmtParser(const KeyedParserConfig& config, Context& context)
      : ParserBolt(config, context), config_(config), context_(context), tally_(config.keys, context) {}

  Coroutine finish(Output& /*out*/) override {
    tally_.finish();
    return {};
  }

 private:
  void parse(const Rows& rows, TextStore& store) override {
    rows.share_text_with(store);
    const std::span<const Value> inputs = rows.column(config_.field);
    for (size_t row = 0; row < rows.size(); ++row) {
      const Value input = inputs[row].is_text() ? inputs[row] : store.keep(to_text(inputs[row]));
      const std::string_view line = trim(without_byte_order_mark(input.as_text()));
      if (inputs[row].is_null()) accept_nulls(rows, row, store);
      if (line.empty()) continue;
      if (const std::string_view fault = split_logfmt(line, pairs_, store); !fault.empty()) {
        reject(rows, row, fault);
        continue;
      }
      warn_of_lone_cr(rows, row, line);
      pick_values(store);
      accept(rows, row, store);
    }
    tally_.share();
  }

  void pick_values(TextStore& store) {
    std::ranges::fill(values(), Value());
    const bool shows_keys = tally_.count_record();
    for (const auto& [key, value] : pairs_) {
      if (shows_keys) tally_.show_key(key);
      if (std::ranges::count(config_.taken, key) > 0)
        refuse_taken_name(quote(context_.component_id()) + ": ", key);
      for (size_t i = 0; i < config_.keys.sought.size(); ++i) {
        if (config_.keys.sought[i] != key) continue;
        values()[i] = value;
        tally_.found()[i] = 1;
      }
    }
    if (config_.emits_records) values()[config_.keys.sought.size()] = store.keep(as_map());
  }

  Value as_map() {
    NestedWriter out(room_);
    const size_t opened = out.open(Kind::Map);
    for (const auto& [key, value] : pairs_) {
      out.add(Value::of_text(key));
      out.add(value);
    }
    out.close_merging(opened);
    return out.value();
  }

  const KeyedParserConfig& config_;
  Context& context_;
  PathTally tally_;
  std::vector<std::pair<std::string_view, Value>> pairs_;
  std::string room_;
};

BoltPlan plan_logfmt_parser(const Planning& planning) {
  planning.demand()->records = Demand::Records::Logfmt;
  const KeyedParserConfig config = plan_keyed_parser(planning, plan_field_sources(planning));
  return parser_plan(planning, config, FieldType::Untyped, tasks_of<LogfmtParser>(config));
}

}  // namespace

OperatorSpec logfmt_parser_operator() {
  return {
      .name = "logfmt-parser",
      .summary =
          "Reads a field as key=value pairs, and emits them or the named ones, with null for missing ones.",
      .options = {parsed_field_option(),
                  {.name = "fields",
                   .type = OptionType::FieldsOrMap,
                   .help = "The values to emit: their keys, or each field's name to its key. By default the "
                           "whole record passes on, and later components name what they need."},
                  types_option(),
                  time_format_option(),
                  year_option(),
                  zone_option(),
                  keep_option()},
      .example = R"(spouts:
  - {id: lines, type: values, options: {fields: [line], rows: [['level=warn msg="disk is full" took=12']]}}
bolts:
  - {id: parse, type: logfmt-parser, options: {fields: [msg, took], types: {took: int}}}
streams:
  - {from: lines, to: parse}
)",
      .plan = plan_logfmt_parser};
}

}  // namespace storm
