#include "engine/api/registry.h"
#include "operators/kit/expression/function.h"

namespace storm {
namespace {

struct FilterConfig {
  std::vector<Input> inputs;
  std::vector<FieldRef> fields;
  std::vector<FieldRef> kept;
  lua::Formula where;
};

class Filter final : public Bolt {
 public:
  Filter(const FilterConfig& config, Context& context)
      : config_(config), context_(context), sandbox_(context), where_(sandbox_, config.where) {}

  Coroutine process(Rows rows, Output& out) override {
    passed_.resize(rows.size());
    size_t count = 0;
    for (size_t first = 0; first < rows.size(); first += lua::Function::kMostRows)
      count = choose(rows.part(first, lua::Function::kMostRows), first, count);
    out.stream().pass_on(rows, std::span(passed_).first(count), config_.kept);
    return {};
  }

 private:
  /// Adds the rows of a block that pass to the `count` that have, and gives their number.
  size_t choose(const Rows& block, size_t first, size_t count) {
    TextStore scratch;
    const auto column = [&](size_t i) {
      return block.column(config_.fields[config_.where.parameters[i]]).data();
    };
    const Value* decided = where_.begin(column, block.size(), scratch);
    uint32_t* passed = passed_.data();
    for (size_t row = 0, size = block.size(); row < size; ++row) {
      passed[count] = static_cast<uint32_t>(first + row);
      count += static_cast<size_t>(lua::is_undecided(decided[row]) ? ask_lua(block, row)
                                                                   : lua::is_true(decided[row]));
    }
    return count;
  }

  bool ask_lua(const Rows& block, size_t row) {
    const std::optional<bool> holds = where_.holds(row);
    if (!holds)
      context_.reject(lua::bad_tuple(block, row, config_.inputs[block.input()].schema, where_.failure()));
    return holds.value_or(false);
  }

  const FilterConfig& config_;
  Context& context_;
  lua::Sandbox sandbox_;
  lua::Function where_;
  Buffer<uint32_t> passed_;
};

/// The bounds of windows stay.
std::vector<FieldRef> plan_kept(const Planning& planning, std::vector<FieldRef> all) {
  if (!planning.options().has("keep")) return all;
  const Schema& input = planning.main_input().schema;
  all.resize(input.first());
  for (FieldRef& field : planning.fields("keep")) {
    if (input.find(field.name).value_or(input.first()) >= input.first()) all.push_back(std::move(field));
  }
  return all;
}

BoltPlan plan_filter(const Planning& planning) {
  FilterConfig config{.inputs = planning.inputs(), .fields = planning.all_fields()};
  const std::vector<Field> fields(config.fields.begin(), config.fields.end());
  config.where =
      lua::check_expression(planning.options().node("where"), "\"where\"", {fields}, planning.diagnostics());
  const bool varies = config.where.varies;
  config.kept = plan_kept(planning, config.fields);
  const StreamSpec stream = planning.passed_stream({config.kept.begin(), config.kept.end()});
  std::vector<std::string> evaluates = Schema{fields}.names_at(config.where.parameters);
  return {.make = tasks_of<Filter>(std::move(config)),
          .streams = {stream},
          .traits = {.depends_on = varies ? DependsOn::TasksAndOrder : DependsOn::Nothing, .rejects = true},
          .emits = Emits::PerRow,
          .evaluates = std::move(evaluates)};
}

}  // namespace

OperatorSpec filter_operator() {
  return {.name = "filter",
          .summary = "Passes on the tuples for which a Lua expression holds.",
          .options = {{.name = "where",
                       .help = "A Lua expression over the fields. It holds unless it gives false or nil.",
                       .required = true},
                      {.name = "keep",
                       .type = OptionType::Fields,
                       .help = "The fields to emit; by default all."}},
          .example = R"(spouts:
  - {id: hits, type: values, options: {fields: [path, status], rows: [[/, 200], [/old, 404]]}}
bolts:
  - {id: failed, type: filter, options: {where: status >= 400}}
streams:
  - {from: hits, to: failed}
)",
          .plan = plan_filter};
}

}  // namespace storm
