#include "tests/fuzz/resuming.h"

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <map>

#include "engine/base/text.h"
#include "engine/plan/planner.h"
#include "engine/runtime/checkpoint/fitting.h"
#include "engine/runtime/local_run.h"
#include "engine/topology/loader.h"
#include "engine/topology/yaml.h"
#include "operators/builtins.h"
#include "tests/fuzz/targets.h"
#include "tests/support/temp_folder.h"

namespace storm::fuzz {
namespace {

constexpr Duration kHalfWay = std::chrono::milliseconds(500);

/// Rows have the fields key, seq and ts.
constexpr std::string_view kLoad = "type: generator, options: {phases: [{rate: 12, for: 1s}], keys: 3}";

enum class Wired : uint8_t { AsSpout, AsBolt, AsJoin, AsSink, BehindWindows, WithSignals };

struct Subject {
  Wired wired;
  std::string_view type;
  std::string_view options;
};

/// The corpus chooses by position, so new ones go at the end.
constexpr auto kSubjects = std::to_array<Subject>({
    {Wired::AsBolt, "counter", "weight: seq"},
    {Wired::AsBolt, "counter", "window: {length: 400ms, slide: 100ms, time: ts}"},
    {Wired::AsBolt, "counter", "running: true"},
    {Wired::AsBolt, "aggregate",
     "by: key, compute: {a: count(), b: sum(seq), c: min(key), d: mean(ts), e: distinct(seq), f: p50(ts)}"},
    {Wired::AsBolt, "aggregate",
     "window: {length: 400ms, slide: 200ms}, compute: {a: sum(seq), b: max(ts), c: distinct(key), d: "
     "p9(ts)}"},
    {Wired::AsBolt, "ranker", "order-by: seq, top: 2, by: key, rank-field: place"},
    {Wired::BehindWindows, "ranker", "top: 2"},
    {Wired::AsJoin, "co-group", "join: outer"},
    {Wired::AsJoin, "co-group", "window: {length: 400ms, slide: 200ms, time: ts}"},
    {Wired::AsJoin, "co-group", "spill-threshold: 1, compute: {a: count(), b: sum(seq)}"},
    {Wired::AsJoin, "hash-join", "join: outer"},
    {Wired::AsSink, "printer", "sort: [key, -seq]"},
    {Wired::AsSink, "printer", "sort: [-ts], limit: 3, format: table"},
    {Wired::AsSink, "printer", "limit: 9, format: csv"},
    {Wired::WithSignals, "blocklist", "values: [k0]"},
    {Wired::AsBolt, "window-size", "length: 4, slide: 2"},
    {Wired::AsBolt, "window-size", "length: 300ms, slide: 100ms"},
    {Wired::AsSpout, "generator", "phases: [{rate: 12, for: 1s}], zipf: 1, keys: 3"},
    {Wired::AsSpout, "random-words", "words: [a, b], count: 9"},
    {Wired::AsBolt, "aggregate",
     "by: key, compute: {a: p50(seq)}, window: {gap: 200ms, time: ts, lag: 100ms}"},
    {Wired::AsBolt, "counter", "memory: 1KiB, window: {length: 400ms, step: 100ms, time: ts}"},
    {Wired::AsBolt, "ranker", "order-by: seq, ties: keep, window: {length: 400ms, slide: 100ms}"},
    {Wired::AsBolt, "dedupe", "by: key, within: 300ms, time: ts, lag: 100ms, memory: 1KiB"},
    {Wired::AsJoin, "stream-join", "join: outer, within: [-200ms, 200ms], time: ts, lag: 100ms"},
    {Wired::AsJoin, "co-group", "window: {gap: 200ms, time: ts, lag: 0s}"},
    {Wired::AsBolt, "script",
     "by: key, fields: [n], lua: 'function process(t) state[t.seq] = {t.key}; set_timer(now() + 300) end "
     "function timer() emit(#state) end'"},
});

std::string topology_of(const Subject& subject) {
  const bool joins = subject.wired == Wired::AsJoin;
  const std::string it =
      fmt::format("{{id: it, type: {}, options: {{{}{}}}}}", subject.type, subject.options,
                  joins ? ", inputs: [{from: a, key: [key]}, {from: b, key: [key], prefix: b_}]" : "");
  // By Wired.
  constexpr std::array kFrames = {
      "{{spouts: [{0}], bolts: [{2}], streams: [{{from: it, to: end}}]}}",
      "{{spouts: [{{id: a, {1}}}], bolts: [{0}, {2}], streams: [{{from: a, to: it}}, {{from: it, to: "
      "end}}]}}",
      "{{spouts: [{{id: a, {1}}}, {{id: b, {1}}}], bolts: [{0}, {2}],"
      " streams: [{{from: a, to: it}}, {{from: b, to: it}}, {{from: it, to: end}}]}}",
      "{{spouts: [{{id: a, {1}}}], bolts: [{0}], streams: [{{from: a, to: it}}]}}",
      "{{spouts: [{{id: a, {1}}}],"
      " bolts: [{{id: b, type: counter, options: {{window: {{length: 200ms, time: ts}}}}}}, {0}, {2}],"
      " streams: [{{from: a, to: b}}, {{from: b, to: it}}, {{from: it, to: end}}]}}",
      "{{spouts: [{{id: a, {1}}},"
      " {{id: b, type: values, options: {{stream: signals, fields: [action, value], rows: [[add, k1]]}}}}],"
      " bolts: [{0}, {2}],"
      " streams: [{{from: a, to: it}}, {{from: b, to: it, grouping: {{type: all, streamId: signals}}}},"
      " {{from: it, to: end}}]}}"};
  return fmt::format(fmt::runtime(kFrames.at(static_cast<size_t>(subject.wired))), it, kLoad,
                     "{id: end, type: printer}");
}

void simulate(const StoppedRun& run, Duration duration, Continuity continuity) {
  RunSettings settings = run.settings;
  settings.saves_state = continuity.save_to != nullptr;
  run_locally(run.plan, settings,
              {.duration = duration,
               .write_stdout = [](int, std::string_view) { return true; },
               .log = [](const LogEntry&) {},
               .simulate = true},
              std::move(continuity));
}

}  // namespace

Plan plan_of(std::string yaml) {
  static const Registry kRegistry = builtin_registry();
  Diagnostics diagnostics;
  const auto source = std::make_shared<SourceText>(SourceText{"stopped.yaml", std::move(yaml)});
  const std::optional<Node> document = parse_yaml(source, diagnostics);
  const auto topology = document ? read_topology(*document, diagnostics) : std::nullopt;
  std::optional<Plan> plan = topology ? make_plan(*topology, kRegistry, diagnostics) : std::nullopt;
  if (!plan) throw std::logic_error(diagnostics.render());
  return std::move(*plan);
}

StoppedRun StoppedRun::of(std::string topology, RunSettings settings) {
  const test::TempFolder temporary;
  StateFolder folder(temporary.path("state"));
  StoppedRun run{plan_of(std::move(topology)), std::move(settings)};
  simulate(run, kHalfWay, {.save_to = &folder});
  std::optional<Checkpoint> saved = folder.load([](const std::string&) {});
  if (!saved) throw std::logic_error("the run has left no checkpoint");
  run.checkpoint = std::move(*saved);
  return run;
}

const StoppedRun& StoppedRun::chosen(size_t choice) {
  static std::map<size_t, StoppedRun> runs;
  const size_t index = choice % kSubjects.size();
  if (!runs.contains(index)) runs.emplace(index, of(topology_of(kSubjects.at(index))));
  return runs.at(index);
}

void StoppedRun::resume(Checkpoint from) const {
  try {
    fit_checkpoint(from, plan);
    simulate(*this, 4 * kHalfWay, {.resume_from = std::move(from)});
  } catch (const RunError& error) {
    require(is_utf8(error.what()), "a message is UTF-8");
  } catch (const UsageError& error) {
    require(is_utf8(error.what()), "a refusal is UTF-8");
  }
}

}  // namespace storm::fuzz
