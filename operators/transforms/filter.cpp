#include "engine/api/registry.h"
#include "operators/kit/expression/function.h"

namespace storm {
namespace {

struct FilterConfig {
  std::vector<Input> inputs;
  std::vector<FieldRef> fields;
  lua::Formula where;
};

class Filter final : public Bolt {
 public:
  Filter(const FilterConfig& config, Context& context)
      : config_(config), context_(context), sandbox_(context), where_(sandbox_, config.where) {}

  Coroutine process(Rows rows, Output& out) override {
    arguments_.clear();
    for (const size_t field : config_.where.parameters)
      arguments_.push_back(rows.column(config_.fields[field]));
    passed_.clear();
    for (uint32_t row = 0; row < rows.size(); ++row) {
      if (!where_.call([&](size_t i) -> const Value& { return arguments_[i][row]; })) {
        context_.reject(lua::bad_tuple(rows, row, config_.inputs[rows.input()].schema, where_.failure()));
      } else if (lua_toboolean(sandbox_.state(), -1) != 0) {
        passed_.push_back(row);
      }
    }
    out.stream().extend(passed_.size()).inherit(rows, passed_, config_.fields, 0);
    return {};
  }

 private:
  const FilterConfig& config_;
  Context& context_;
  lua::Sandbox sandbox_;
  lua::Function where_;
  std::vector<std::span<const Value>> arguments_;
  std::vector<uint32_t> passed_;
};

BoltPlan plan_filter(const Planning& planning) {
  FilterConfig config{.inputs = planning.inputs(), .fields = planning.all_fields()};
  const std::vector<Field> fields(config.fields.begin(), config.fields.end());
  config.where =
      lua::check_expression(planning.options().node("where"), "\"where\"", fields, planning.diagnostics());
  const bool varies = config.where.varies;
  std::vector<std::string> evaluates = Schema{fields}.names_at(config.where.parameters);
  return {.make = tasks_of<Filter>(std::move(config)),
          .streams = {planning.passed_stream(fields)},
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
                       .required = true}},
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
