#include <fmt/core.h>

#include "engine/api/registry.h"
#include "operators/kit/expression/function.h"

namespace storm {
namespace {

struct LuaGroupingConfig {
  Schema schema;
  /// Over the fields and, behind them, `tasks`.
  lua::Formula formula;
};

class LuaGrouping final : public Grouping {
 public:
  LuaGrouping(const LuaGroupingConfig& config, Context& sender, size_t tasks)
      : config_(config),
        sender_(sender),
        tasks_(tasks),
        sandbox_(sender),
        function_(sandbox_, config.formula) {}

  void choose(const Rows& rows, Assignment& assignment) override {
    for (size_t first = 0; first < rows.size(); first += lua::Function::kMostRows)
      choose_in_block(rows.part(first, lua::Function::kMostRows), first, assignment);
  }

 private:
  void choose_in_block(const Rows& block, size_t first, Assignment& assignment) {
    task_counts_.resize(block.size(), Value::of_int(static_cast<int64_t>(tasks_)));
    const auto column = [&](size_t i) {
      const size_t field = config_.formula.parameters[i];
      return field < block.width() ? block.column(field).data() : task_counts_.data();
    };
    TextStore scratch;
    const Value* decided = function_.begin(column, block.size(), scratch);
    for (size_t row = 0; row < block.size(); ++row) {
      if (decided[row].is_int() && decided[row].low_bits() < tasks_) {
        assignment.tasks.push_back(static_cast<uint32_t>(decided[row].as_int()));
      } else if (const std::optional<std::string> failure = add_receivers(row, assignment.tasks)) {
        assignment.tasks.resize(assignment.rows.size());
        sender_.reject(lua::bad_tuple(block, row, config_.schema, *failure));
      }
      while (assignment.rows.size() < assignment.tasks.size())
        assignment.rows.push_back(static_cast<uint32_t>(first + row));
    }
  }

  /// Gives what went wrong, if anything.
  std::optional<std::string> add_receivers(size_t row, Buffer<uint32_t>& receivers) {
    if (!function_.call(row)) return function_.failure();
    lua_State* lua = sandbox_.state();
    if (!lua_istable(lua, -1)) return add_receiver(receivers);
    const auto count = static_cast<lua_Integer>(lua_rawlen(lua, -1));
    for (lua_Integer i = 1; i <= count; ++i) {
      lua_rawgeti(lua, -1, i);
      if (std::optional<std::string> failure = add_receiver(receivers)) return failure;
      lua_pop(lua, 1);
    }
    lua_pushnil(lua);
    if (count == 0 && lua_next(lua, -2) != 0)
      return config_.formula.label + " gave a table that is not a list";
    return std::nullopt;
  }

  /// Adds the task on top of the stack, or gives why that is none.
  std::optional<std::string> add_receiver(Buffer<uint32_t>& receivers) const {
    const std::optional<uint32_t> task = lua::to_task(sandbox_.state(), -1, tasks_);
    if (!task)
      return fmt::format("{}: {}", config_.formula.label,
                         lua::describe_bad_task(sandbox_.state(), -1, tasks_));
    receivers.push_back(*task);
    return std::nullopt;
  }

  const LuaGroupingConfig& config_;
  Context& sender_;
  size_t tasks_;
  std::vector<Value> task_counts_;
  lua::Sandbox sandbox_;
  lua::Function function_;
};

GroupingFactory plan(const Node& script, const Input& input, Diagnostics& diagnostics) {
  std::vector<Field> visible = input.schema.fields;
  visible.push_back({"tasks", FieldType::Int});
  const auto config = std::make_shared<const LuaGroupingConfig>(LuaGroupingConfig{
      input.schema, lua::check_function_body(script, "the grouping's \"lua\"", {visible}, diagnostics)});
  return [config](Context& sender, size_t tasks) {
    return std::make_unique<LuaGrouping>(*config, sender, tasks);
  };
}

}  // namespace

ScriptGroupingPlanner lua_grouping() {
  return plan;
}

}  // namespace storm
