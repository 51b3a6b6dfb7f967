#include <re2/re2.h>

#include "engine/api/registry.h"
#include "operators/kit/lua/keyed_script.h"
#include "operators/kit/state/time_options.h"

namespace storm {
namespace {

class Script final : public Bolt {
 public:
  Script(const lua::ScriptPlan& plan, Context& context) : calls_(plan, context) {}

  Coroutine process(Rows rows, Output& out) override { return calls_.process(rows, out); }
  Coroutine tick(Output& out) override { return calls_.call("tick", out); }
  Coroutine finish(Output& out) override { return calls_.finish(out); }
  Coroutine flush(Output& out) override { return calls_.load(out); }
  bool holds_rows() const override { return calls_.holds_rows(); }
  void save(StateWriter& state) override { calls_.save(state); }
  bool has_variables() const override { return calls_.has_variables(); }
  void restore(StateReader& state) override { calls_.restore(state); }

 private:
  lua::ScriptCalls calls_;
};

lua::ScriptPlan plan_code(const Planning& planning) {
  const Options& options = planning.options();
  std::vector<std::string> more_names = {"set_timer"};
  if (options.has("by")) more_names.emplace_back("state");
  lua::ScriptPlan plan{
      .inputs = planning.inputs(),
      .streams = planning.declared_streams(options.has("fields") ? std::optional(options.texts("fields"))
                                                                 : std::nullopt),
      .program = lua::check_program(options.node("lua"), "\"lua\"", "process(t, stream, from)",
                                    planning.diagnostics(), more_names)};
  if (plan.program.uses.contains("emit") &&
      std::ranges::count(plan.streams, kDefaultStream, &StreamSpec::name) == 0) {
    planning.error("lua", "a script that calls emit needs \"fields\"",
                   "add the option: the names of the values that it emits");
  }
  if (plan.program.uses.contains("set_timer") && !plan.program.defines.contains("timer"))
    planning.error("lua", R"(a script that calls set_timer needs the function "timer")",
                   "write: function timer(key, ms) … end");
  if (options.has("by") && RE2::PartialMatch(options.node("lua").text, R"((?m)^local\s+state\b)")) {
    planning.diagnostics().warn(options.place("lua"),
                                R"(the local "state" hides the table of each key, and all keys share it)",
                                "remove that line, or rename the variable");
  }
  if (options.has("ttl") && !options.has("by"))
    planning.error("ttl", R"("ttl" needs "by", without which there is no "state")");
  return plan;
}

/// Of one with `by`, whose keys may go to any task unless it looks beyond them.
DependsOn dependence_of_keyed(const lua::Program& program) {
  const auto is_its_own = [](const std::string& name) {
    return name == "process" || name == "timer" || name == "state";
  };
  const bool asks_tasks = program.uses.contains("task_index") || program.uses.contains("task_count");
  return asks_tasks || !std::ranges::all_of(program.defines, is_its_own) ? DependsOn::TasksAndOrder
                                                                         : DependsOn::Nothing;
}

BoltPlan plan_script(const Planning& planning) {
  const Options& options = planning.options();
  const lua::ScriptPlan code = plan_code(planning);
  planning.demand_whole();
  std::optional<WindowSpec> order = plan_time_order(planning);
  const bool sets_timers = code.program.uses.contains("set_timer");
  const bool ticks = code.program.defines.contains("tick");
  BoltPlan bolt{.make = tasks_of<Script>(code),
                .streams = code.streams,
                .traits = {.keeps = Keeps::Variables,
                           .depends_on = DependsOn::TasksAndOrder,
                           .timing = Timing::Unknown,
                           .rejects = true},
                .emits = order ? Emits::Delayed : Emits::PerRow,
                .multiplies = true,
                .takes_ticks = ticks,
                .needs_order = !order,
                .emits_unprompted = ticks || (sets_timers && !order)};
  if (!options.has("by") && !order && !sets_timers) return bolt;

  lua::KeyedScriptPlan plan{code,
                            {.sides = Side::of_inputs(planning),
                             .time = order ? order->time : std::nullopt,
                             .sets_timers = sets_timers,
                             .memory = plan_memory(planning)}};
  plan.ttl = read_milliseconds(planning, options.has("ttl") ? &options.node("ttl") : nullptr, "ttl", 1);
  if (options.has("by")) {
    plan.by = planning.fields("by");
    bolt.keying = Keying{.key = *plan.by, .result = Keying::Result::Sequence};
    bolt.traits.rescales = Rescales::ByKey;
    bolt.traits.depends_on = dependence_of_keyed(code.program);
  }
  if (order) {
    order->ends_together = sets_timers;
    apply_time(*order, planning, bolt, LateFields::All);
  }
  // Its state has another form than that of a plain script.
  bolt.traits.keeps = Keeps::State;
  bolt.make = lua::keyed_script_tasks(std::move(plan));
  return bolt;
}

}  // namespace

OperatorSpec script_operator() {
  std::vector<OptionSpec> options = {
      {.name = "lua",
       .help =
           "Defines process(t, stream, from), and may define timer(key, ms, ended), tick() and finish(). "
           "They have emit(...), emit_to(stream, ...), emit_direct(index, ...), set_timer(ms), task_index, "
           "task_count(id) and now().",
       .required = true,
       .may_change = true},
      {.name = "fields",
       .type = OptionType::Fields,
       .help = "The fields of the default stream.",
       .may_change = true},
      {.name = "streams",
       .type = OptionType::Map,
       .help = "Other streams: name to fields.",
       .may_change = true},
      {.name = "by",
       .type = OptionType::Fields,
       .help = "The key, whose own table is the global state.",
       .may_change = true},
      {.name = "ttl",
       .type = OptionType::Period,
       .help = "How long a key's state outlasts its last tuple; by default for ever."}};
  std::ranges::move(time_options(), std::back_inserter(options));
  options.push_back(memory_option());
  return {.name = "script",
          .summary = "A bolt written in Lua, with state of its own in each task or for each key.",
          .options = std::move(options),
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
