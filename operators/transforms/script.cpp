#include <fmt/core.h>

#include <algorithm>

#include "engine/api/registry.h"
#include "engine/base/errors.h"
#include "operators/kit/lua/runner.h"
#include "operators/kit/lua/values.h"
#include "operators/kit/lua/variables.h"

namespace storm {
namespace {

struct ScriptConfig {
  std::vector<Input> inputs;
  std::vector<StreamSpec> streams;
  lua::Program program;
};

class Script final : public Bolt {
 public:
  Script(const ScriptConfig& config, Context& context)
      : config_(config),
        context_(context),
        runner_(config.program, config.streams, context),
        variables_(runner_, config.program, config.streams) {
    for (const Input& input : config.inputs) {
      names_.push_back(pin(input.stream));
      pin(input.from);
      for (const Field& field : input.schema.fields) pin(field.name);
    }
  }

  Coroutine process(Rows rows, Output& out) override {
    given_rows_ = true;
    co_await variables_.load(out);
    for (size_t row = 0; (row = process_while_plain(rows, row, out)) < rows.size(); ++row) {
      if (paused_) co_await runner_.complete();
      if (const auto& failure = runner_.failure()) {
        context_.reject(lua::bad_tuple(rows, row, config_.inputs[rows.input()].schema, *failure));
        co_await out.room();
      }
    }
  }

  Coroutine tick(Output& out) override { return call_if_defined("tick", out); }

  Coroutine finish(Output& out) override {
    co_await call_if_defined("finish", out);
    finished_ = true;
  }

  Coroutine flush(Output& out) override { return variables_.load(out); }

  void save(StateWriter& state) override {
    if (!finished_) variables_.save(state);
  }

  void restore(StateReader& state) override { variables_.restore(state); }

  /// There is no telling what its variables hold, only whether it has a later chance to emit that.
  bool holds_rows() const override {
    const std::set<std::string>& functions = config_.program.defines;
    return given_rows_ && (functions.contains("tick") || functions.contains("finish"));
  }

 private:
  /// Keeps a name on the sandbox's stack, from where it is copied with no hashing.
  int pin(std::string_view name) {
    lua::push(runner_.sandbox().state(), name);
    return runner_.sandbox().pin();
  }

  /// Gives the first row from `row` on whose call paused or failed.
  size_t process_while_plain(const Rows& rows, size_t row, Output& out) {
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
  void push_arguments(const Rows& rows, size_t row) {
    lua_State* lua = runner_.sandbox().state();
    const int stream = names_[rows.input()];
    const int width = static_cast<int>(rows.width());
    lua_createtable(lua, 0, width);
    for (int field = 0; field < width; ++field) {
      lua_pushvalue(lua, stream + 2 + field);
      lua::push(lua, rows.column(static_cast<size_t>(field))[row]);
      lua_rawset(lua, -3);
    }
    lua_pushvalue(lua, stream);
    lua_pushvalue(lua, stream + 1);
    lua_xmove(lua, runner_.stack(), 3);
  }

  Coroutine call_if_defined(const char* function, Output& out) {
    co_await variables_.load(out);
    if (!runner_.push_function(function)) co_return;
    if (!runner_.start(0, out)) co_await runner_.complete();
    runner_.require_success();
  }

  const ScriptConfig& config_;
  Context& context_;
  lua::Runner runner_;
  lua::Variables variables_;
  /// By input: where its stream's name is pinned, followed by its sender's id and its fields' names.
  std::vector<int> names_;
  bool paused_ = false;
  bool given_rows_ = false;
  bool finished_ = false;
};

BoltPlan plan_script(const Planning& planning) {
  const Options& options = planning.options();
  const ScriptConfig config{
      .inputs = planning.inputs(),
      .streams = planning.declared_streams(options.has("fields") ? std::optional(options.texts("fields"))
                                                                 : std::nullopt),
      .program = lua::check_program(options.node("lua"), "\"lua\"", "process(t, stream, from)",
                                    planning.diagnostics())};
  if (config.program.uses.contains("emit") &&
      std::ranges::count(config.streams, kDefaultStream, &StreamSpec::name) == 0) {
    planning.error("lua", "a script that calls emit needs \"fields\"",
                   "add the option: the names of the values that it emits");
  }
  return {.make = tasks_of<Script>(config),
          .streams = config.streams,
          .traits = {.keeps = Keeps::Variables,
                     .depends_on = DependsOn::TasksAndOrder,
                     .timing = Timing::Unknown,
                     .rejects = true},
          .emits = Emits::PerRow,
          .takes_ticks = config.program.defines.contains("tick")};
}

}  // namespace

OperatorSpec script_operator() {
  return {
      .name = "script",
      .summary = "A bolt written in Lua, with state of its own in each task.",
      .options = {{.name = "lua",
                   .help = "Defines process(t, stream, from), and may define tick() and finish(). They have "
                           "emit(...), emit_to(stream, ...), emit_direct(index, ...), task_index, "
                           "task_count(id) and now().",
                   .required = true},
                  {.name = "fields", .type = OptionType::Fields, .help = "The fields of the default stream."},
                  {.name = "streams", .type = OptionType::Map, .help = "Other streams: name to fields."}},
      .example = R"(spouts:
  - {id: visits, type: values, options: {fields: [user], rows: [[a], [b], [a]]}}
bolts:
  - id: first-visits
    type: script
    options:
      fields: [user]
      lua: |
        local seen = {}
        function process(t)
          if not seen[t.user] then emit(t.user) end
          seen[t.user] = true
        end
streams:
  - {from: visits, to: first-visits, grouping: {type: fields, args: [user]}}
)",
      .plan = plan_script};
}

}  // namespace storm
