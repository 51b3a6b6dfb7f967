#include "operators/kit/formats/parser_bolt.h"

#include <fmt/core.h>

#include "engine/base/text.h"

namespace storm {
namespace {

constexpr std::string_view kLoneCrRemedy =
    R"(if its lines end with CR alone, convert the file with `tr '\r' '\n'`)";

bool has_lone_cr(std::string_view text) {
  const size_t at = text.find('\r');
  return at != std::string_view::npos && at + 1 < text.size() && text[at + 1] != '\n';
}

}  // namespace

OptionSpec parsed_field_option() {
  return {
      .name = "field", .type = OptionType::Field, .help = "The text to parse; by default the first field."};
}

OptionSpec keep_option() {
  return {.name = "keep", .type = OptionType::Fields, .help = "Input fields to copy behind the new ones."};
}

ParserConfig plan_parser(const Planning& planning, Typing typing) {
  ParserConfig config{planning.field_or_first("field"), planning.fields("keep"), std::move(typing)};
  for (FieldRef& kept : config.keep) kept.role = FieldRole::Own;
  return config;
}

KeyedParserConfig plan_keyed_parser(const Planning& planning, const FieldSources& named) {
  const std::set<std::string>& taken = planning.demand()->taken;
  return {plan_parser(planning, plan_typing(planning, named.fields)),
          {collect(named.sources, &Node::text), !planning.options().has("fields"),
           planning.main_input().schema.shown_names()},
          {taken.begin(), taken.end()},
          named.has_record()};
}

BoltPlan parser_plan(const Planning& planning, const ParserConfig& config, FieldType as_read,
                     BoltFactory make) {
  return {.make = std::move(make),
          .streams = {planning.stream(config.typing.declared(as_read), config.keep)},
          .traits = {.rejects = true},
          .emits = Emits::PerRow};
}

Coroutine ParserBolt::process(Rows rows, Output& out) {
  for (size_t first = 0; first < rows.size(); first += TypedRows::kMostRows) {
    const Rows block = rows.part(first, TypedRows::kMostRows);
    parse(block, out.stream().text());
    parsed_.emit(out.stream(), block, config_.keep);
    co_await out.room();
  }
}

void ParserBolt::accept_nulls(const Rows& rows, size_t row, TextStore& store) {
  std::ranges::fill(values(), Value());
  accept(rows, row, store);
}

void ParserBolt::warn_of_lone_cr(const Rows& rows, size_t row, std::string_view text) {
  if (!has_lone_cr(text) || std::exchange(warned_of_cr_, true)) return;
  context_.warn(
      "cr", fmt::format("{}the record holds a CR; {}", context_.place_of(rows.origin(row)), kLoneCrRemedy));
}

void ParserBolt::reject(const Rows& rows, size_t row, std::string_view cause, std::string remedy) {
  const std::string record = to_text(rows.column(config_.field)[row]);
  // Text in UTF-16 with no byte order mark passes for UTF-8.
  if (record.find('\0') != std::string::npos) remedy = "if the file is in UTF-16, say so with --encoding";
  if (has_lone_cr(record)) remedy = kLoneCrRemedy;
  context_.reject({rows.origin(row), record, fmt::format("{}: {}", cause, quote(record)), std::move(remedy)});
}

}  // namespace storm
