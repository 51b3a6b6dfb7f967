#include "operators/kit/lua/script_calls.h"

#include "engine/base/errors.h"
#include "operators/kit/lua/values.h"

namespace storm::lua {

ScriptCalls::ScriptCalls(const ScriptPlan& plan, Context& context)
    : plan_(plan),
      context_(context),
      runner_(plan.program, plan.streams, context),
      variables_(runner_, plan.program, plan.streams) {
  for (const Input& input : plan.inputs) {
    names_.push_back(pin(input.stream));
    pin(input.from);
    for (const Field& field : input.schema.fields) pin(field.name);
    records_.push_back(typed_records_of(input.schema));
  }
}

int ScriptCalls::pin(std::string_view name) {
  push(runner_.sandbox().state(), name);
  return runner_.sandbox().pin();
}

Coroutine ScriptCalls::process(Rows rows, Output& out) {
  given_rows_ = true;
  co_await load(out);
  for (size_t row = 0; (row = process_while_plain(rows, row, out)) < rows.size(); ++row) {
    if (paused_) co_await runner_.complete();
    if (const auto& failure = runner_.failure()) {
      context_.reject(bad_tuple(rows, row, plan_.inputs[rows.input()].schema, *failure));
      co_await out.room();
    }
  }
}

size_t ScriptCalls::process_while_plain(const Rows& rows, size_t row, Output& out) {
  for (; row < rows.size(); ++row) {
    if (!runner_.push_function("process")) {
      throw RunError(fmt::format("\"lua\" has not defined the function \"process\" (in {})",
                                 quote(context_.component_id())));
    }
    push_arguments(rows, row);
    paused_ = !runner_.start(3, out, rows.origin(row));
    if (paused_ || runner_.failure()) break;
  }
  return row;
}

/// Each tuple is a table of its own, since a script may keep it.
void ScriptCalls::push_arguments(const Rows& rows, size_t row) {
  lua_State* lua = runner_.sandbox().state();
  const int stream = names_[rows.input()];
  const int width = static_cast<int>(rows.width());
  if (std::optional<WholeRecords>& records = records_[rows.input()]) {
    rows.point_at_columns(columns_);
    push(lua, records->as_map(columns_, row));
  } else {
    lua_createtable(lua, 0, width);
    for (int field = 0; field < width; ++field) {
      lua_pushvalue(lua, stream + 2 + field);
      push(lua, rows.column(static_cast<size_t>(field))[row]);
      lua_rawset(lua, -3);
    }
  }
  lua_pushvalue(lua, stream);
  lua_pushvalue(lua, stream + 1);
  lua_xmove(lua, runner_.stack(), 3);
}

Coroutine ScriptCalls::call(const char* function, Output& out) {
  co_await load(out);
  if (!runner_.push_function(function)) co_return;
  if (!runner_.start(0, out)) co_await runner_.complete();
  runner_.require_success(function);
}

Coroutine ScriptCalls::finish(Output& out) {
  co_await call("finish", out);
  finished_ = true;
}

bool ScriptCalls::holds_rows() const {
  const std::set<std::string>& functions = plan_.program.defines;
  return given_rows_ && (functions.contains("tick") || functions.contains("finish"));
}

void ScriptCalls::save(StateWriter& state) {
  if (!finished_) variables_.save(state);
}

}  // namespace storm::lua
