#include "operators/kit/state/time_options.h"

#include <algorithm>

#include "engine/base/text.h"

namespace storm {
namespace {

constexpr int64_t kLeastDefaultLeap = 15 * 60 * 1000;

Schema late_schema(const Planning& planning, LateFields which) {
  Schema late;
  for (const Input& input : planning.inputs()) {
    for (const Field& field : input.signals ? std::vector<Field>() : input.schema.fields) {
      const auto has_it = [&](const Input& other) { return other.signals || other.schema.find(field.name); };
      if (const std::optional<size_t> known = late.find(field.name)) {
        late.fields[*known].widen(field);
      } else if (which == LateFields::All || std::ranges::all_of(planning.inputs(), has_it)) {
        late.fields.push_back(field);
      }
    }
  }
  return late;
}

bool is_start_of_windows(const FieldRef& time, const Planning& planning) {
  for (size_t i = 0; i < planning.inputs().size(); ++i) {
    const Input& input = planning.inputs()[i];
    if (!input.signals && (!input.schema.windowed || time.positions[i] != 0)) return false;
  }
  return true;
}

}  // namespace

std::optional<int64_t> read_milliseconds(const Planning& planning, const Node* node, std::string_view name,
                                         int64_t least) {
  const auto duration = node != nullptr ? planning.read().duration(*node, quote(name)) : std::nullopt;
  if (!duration) return std::nullopt;
  const int64_t count = to_milliseconds(*duration);
  if (count >= least && std::chrono::milliseconds(count) == *duration) return count;
  return planning.read().expected(*node, quote(name),
                                  least > 0 ? "whole milliseconds, at least 1ms" : "whole milliseconds");
}

void read_event_time(const Planning& planning, const std::function<const Node*(std::string_view)>& find,
                     WindowSpec& spec) {
  Diagnostics& diagnostics = planning.diagnostics();
  const Node* time = find("time");
  if (time != nullptr && planning.read().text(*time, "\"time\"")) spec.time = planning.field(*time);
  if (spec.time && holds_text(spec.time->type)) {
    diagnostics.warn(time->place,
                     fmt::format("{} is text, but {} needs a time", quote(time->text),
                                 spec.shape == WindowSpec::Shape::Ordered ? "\"time\"" : "a window"),
                     fmt::format("where it is parsed, add types: {{{}: time}}", time->text));
  }
  const auto require = [&](std::string_view name, std::string_view other, const char* message) {
    if (find(name) != nullptr && find(other) == nullptr) diagnostics.error(find(name)->place, message);
  };
  require("lag", "time", R"("lag" needs "time": by the clock, no tuple is ever late)");
  require("idle", "lag", R"("idle" needs "time" and "lag")");
  require("leap", "lag", R"("leap" needs "time" and "lag")");

  spec.lag = read_milliseconds(planning, find("lag"), "lag", 0);
  spec.follows_input = spec.time && find("lag") == nullptr && is_start_of_windows(*spec.time, planning);
  if (const auto idle = read_milliseconds(planning, find("idle"), "idle", 1))
    spec.idle = std::chrono::milliseconds(*idle);
  const bool has_length = spec.shape == WindowSpec::Shape::Fixed || spec.shape == WindowSpec::Shape::Stepping;
  spec.leap = read_milliseconds(planning, find("leap"), "leap", 1)
                  .value_or(std::max(kLeastDefaultLeap, has_length ? spec.length : 0));
  if (const Node* runs_on = find("run-on"))
    spec.runs_on = planning.read().flag(*runs_on, "\"run-on\"").value_or(false);
  if (spec.runs_on) require("run-on", "idle", R"("run-on" needs "idle", which says when a source is silent)");
}

std::vector<OptionSpec> time_options() {
  return {{.name = "time",
           .type = OptionType::Field,
           .help = "Work in order of this field's time, and measure durations by it."},
          {.name = "lag",
           .type = OptionType::Period,
           .help = "How far a tuple's time may be behind its source's. Without it, a bolt with a time emits "
                   "nothing until its input ends.",
           .may_change = true},
          {.name = "idle",
           .type = OptionType::Period,
           .help = "How long a source may be silent before it is not waited for.",
           .may_change = true},
          {.name = "run-on",
           .type = OptionType::Flag,
           .help = "While all sources are idle, time runs on with the clock.",
           .may_change = true},
          {.name = "leap",
           .type = OptionType::Period,
           .help = "A lone time that is further ahead than this does not move its source on; by default 15m.",
           .may_change = true}};
}

std::optional<WindowSpec> plan_time_order(const Planning& planning) {
  const Options& options = planning.options();
  WindowSpec spec{.shape = WindowSpec::Shape::Ordered, .place = options.place("time")};
  read_event_time(
      planning, [&](std::string_view name) { return options.has(name) ? &options.node(name) : nullptr; },
      spec);
  return spec.time ? std::optional(spec) : std::nullopt;
}

void apply_time(const WindowSpec& spec, const Planning& planning, BoltPlan& bolt, LateFields late) {
  bolt.window = spec;
  if (!spec.time) return;
  if (!spec.lag && !spec.follows_input)
    bolt.awaited = planning.await_all(
        spec.shape == WindowSpec::Shape::Ordered ? R"(give it a "lag")" : R"(give its window a "lag")");
  bolt.streams.push_back({std::string(kLateStream), late_schema(planning, late)});
  bolt.traits.rejects = true;
}

}  // namespace storm
