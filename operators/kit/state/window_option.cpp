#include "operators/kit/state/window_option.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"

namespace storm {
namespace {

constexpr int64_t kMostWindowsOfATuple = 100'000;

std::optional<int64_t> read_milliseconds(const Planning& planning, const Node& window, std::string_view key,
                                         int64_t least) {
  const Node* node = window.find(key);
  const auto duration = node != nullptr ? planning.read().duration(*node, quote(key)) : std::nullopt;
  if (!duration) return std::nullopt;
  const int64_t count = to_milliseconds(*duration);
  if (count >= least && std::chrono::milliseconds(count) == *duration) return count;
  return planning.read().expected(*node, quote(key),
                                  least > 0 ? "whole milliseconds, at least 1ms" : "whole milliseconds");
}

void read_extent(const Planning& planning, const Node& window, WindowSpec& spec) {
  spec.length = read_milliseconds(planning, window, "length", 1);
  spec.slide = read_milliseconds(planning, window, "slide", 1).value_or(spec.length.value_or(1));
  if (window.find("length") == nullptr && window.find("slide") == nullptr) {
    planning.error("window", R"(a window needs "length", "slide" or both)");
  } else if (spec.length && *spec.length % spec.slide != 0) {
    planning.diagnostics().error(window.find("length")->place, R"("length" must be a multiple of "slide")");
  } else if (spec.length && *spec.length / spec.slide > kMostWindowsOfATuple) {
    planning.diagnostics().error(window.find("slide")->place,
                                 fmt::format("a tuple would fall in {} windows, past the limit of {}",
                                             *spec.length / spec.slide, kMostWindowsOfATuple));
  }
}

void read_event_time(const Planning& planning, const Node& window, WindowSpec& spec) {
  Diagnostics& diagnostics = planning.diagnostics();
  const Node* time = window.find("time");
  const Node* lag = window.find("lag");
  if (time != nullptr && planning.read().text(*time, "\"time\"")) spec.time = planning.field(*time);
  if (spec.time && holds_text(spec.time->type)) {
    diagnostics.warn(time->place, fmt::format("{} is text, but a window needs a time", quote(time->text)),
                     fmt::format("where it is parsed, add types: {{{}: time}}", time->text));
  }
  spec.lag = read_milliseconds(planning, window, "lag", 0);
  if (lag != nullptr && time == nullptr) {
    diagnostics.error(lag->place, R"("lag" needs "time": by the clock, no tuple is ever late)");
  }
  if (const auto idle = read_milliseconds(planning, window, "idle", 1)) {
    spec.idle = std::chrono::milliseconds(*idle);
    if (lag == nullptr) diagnostics.error(window.find("idle")->place, R"("idle" needs "time" and "lag")");
  }
}

std::vector<FieldRef> common_fields(const Planning& planning) {
  std::vector<FieldRef> fields;
  for (const Field& field : planning.main_input().schema.fields) {
    const auto has_it = [&](const Input& input) { return input.signals || input.schema.find(field.name); };
    if (std::ranges::all_of(planning.inputs(), has_it))
      fields.push_back(planning.field(Node::scalar(field.name, {})));
  }
  return fields;
}

}  // namespace

OptionSpec window_option() {
  return {.name = "window",
          .type = OptionType::Map,
          .help =
              "{length, slide, time, lag, idle}: give results for each window, by the clock or by the field "
              "time.",
          .may_change = true};
}

std::optional<WindowPlan> plan_window(const Planning& planning) {
  if (!planning.options().has("window")) return std::nullopt;
  const Node& window = planning.options().node("window");
  planning.read().map(window, "a window", {"length", "slide", "time", "lag", "idle"});
  WindowPlan plan{{.place = window.place}};
  read_extent(planning, window, plan.spec);
  read_event_time(planning, window, plan.spec);
  if (plan.spec.time) plan.late_fields = common_fields(planning);
  if (plan.spec.time && !plan.spec.lag) plan.awaited = planning.await_all(R"(give its window a "lag")");
  return plan;
}

void add_window_fields(Schema& schema) {
  schema.fields.insert(schema.fields.begin(),
                       {{"window_start", FieldType::Time}, {"window_end", FieldType::Time}});
  schema.windowed = true;
}

void apply_window(const WindowPlan& window, BoltPlan& bolt) {
  add_window_fields(bolt.streams.front().schema);
  bolt.window = window.spec;
  bolt.awaited = window.awaited;
  if (!window.spec.time) return;
  bolt.streams.push_back(
      {std::string(kLateStream), {{window.late_fields.begin(), window.late_fields.end()}}});
  bolt.traits.rejects = true;
}

}  // namespace storm
