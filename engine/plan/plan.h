#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/api/registry.h"
#include "engine/api/topology_context.h"
#include "engine/topology/topology.h"

namespace storm {

/// Runs a contiguous range of a component's tasks, one at a time.
struct ExecutorPlan {
  size_t worker = 0;
  size_t first_task = 0;
  size_t tasks = 1;
};

/// One stream of one component into another. Components and edges go by their positions in the Plan.
struct Edge {
  size_t from = 0;
  size_t stream = 0;
  size_t to = 0;
  /// The number that the receiver's operator knows this input by.
  size_t input = 0;
  GroupingPlan grouping;
  /// Where the fields of the receiver's key are in its rows. Empty if it has no Keying, or these are signals.
  std::vector<size_t> key;
  bool signals = false;
  /// Some of its rows may have event times of their own, so its markers' Horizon counts.
  bool stamped = false;
  /// A shuffle of rows that are evenly spread already, which runs as Forward. So along a chain, messages and
  /// markers do not multiply with the parallelism.
  bool is_paired = false;
  /// Of one into a timekeeper: the only field that it carries.
  std::optional<size_t> time_field;

  std::string label;
  Place place;

  GroupingType routing() const { return is_paired ? GroupingType::Forward : grouping.type; }
};

/// A task whose times close a bolt's windows.
struct TimingSource {
  size_t source = 0;
  size_t component = 0;
  /// It may well never give a row, so it is waited for only once some task of its component has.
  bool optional = false;
};

struct Component {
  std::string id;
  const OperatorSpec* spec = nullptr;
  /// Keeps one that is not the registry's.
  std::shared_ptr<const OperatorSpec> loaded_spec;
  Place place;
  /// As its operator planned it. What is of another role is empty, and a sink is a bolt with a destination.
  SpoutPlan as_spout;
  BoltPlan as_bolt;
  Destination destination;
  bool shows_order = false;
  size_t tasks = 1;
  std::vector<ExecutorPlan> executors;
  /// Its parallelism is `auto`.
  bool is_auto = false;
  /// The period of its tick tuples.
  std::optional<Duration> tick;
  Duration cost{};
  std::vector<size_t> inputs;
  std::vector<size_t> outputs;

  /// The edges to and from timekeepers, which are in neither of those.
  std::vector<size_t> time_inputs;
  std::vector<size_t> time_outputs;
  /// The number of the input by which the Verdicts of its timekeepers come.
  std::optional<size_t> verdict_input;

  /// Added by the plan, and shown nowhere: a combiner, a timekeeper, or the sink of a topology that has none.
  bool hidden = false;
  /// Of a combiner: the sender.
  std::optional<size_t> combines_for;
  /// Of a timekeeper: the bolt whose late tuples it finds. Timekeepers come last in the plan.
  std::optional<size_t> keeps_time_for;
  /// Of some of those two: the sender whose executors run its tasks too.
  std::optional<size_t> runs_in;

  /// Of a spout: when it starts.
  Duration start_delay{};
  std::optional<size_t> start_after;
  /// Its tasks are sources, of which task i has the number `first_source` plus i. A bolt's are if windows
  /// go by rows that it emits unprompted.
  bool is_source = false;
  size_t first_source = 0;
  /// The sources upstream of it, its own included, whose rounds it or a later bolt waits for. Ascending.
  std::vector<size_t> watched_sources;
  /// Those whose rows it takes only once their round is complete. Ascending.
  std::vector<size_t> ordered_sources;
  /// A later bolt does so with rows that it passes on.
  bool is_waited_for = false;
  /// It has some if that bolt needs the order of the rows that it makes of one.
  OrdinalBits ordinal_bits;
  /// Of a spout.
  Reading reading = Reading::Anyhow;
  /// Of a source: the first bolt whose windows its times close.
  std::optional<size_t> timed_by;
  /// Of a source: how long it may be silent before some window stops waiting for it. Ascending.
  std::vector<Duration> idle_periods;
  /// Of a bolt whose window has a lag.
  std::vector<TimingSource> timing_sources;
  /// By stream, or empty.
  std::vector<Stamp> stamps;
  /// It emits nothing that event time could go by before its input has ended.
  bool is_timeless = false;

  /// By stream: whether something downstream asks where its rows came from.
  std::vector<bool> carries_origins;

  /// Whether some of the rows that it gets, or as a spout gives, are tracked, and whether all can be.
  bool any_tracked = false;
  bool all_tracked = false;
  /// Of a spout that the engine tracks for.
  size_t most_replays = 0;
  /// Of one that is not hidden.
  TaskId first_task_id = 0;
  /// Its options as checked, with the fallbacks filled in.
  Options options;

  bool is_spout() const { return spec->role() == Role::Spout; }
  bool is_sink() const { return spec->role() == Role::Sink; }
  bool prints() const { return destination.kind == Destination::Kind::Stdout; }
  bool writes_file() const { return destination.kind == Destination::Kind::File; }
  bool discards() const { return destination.kind == Destination::Kind::Nowhere; }
  const std::vector<StreamSpec>& streams() const { return is_spout() ? as_spout.streams : as_bolt.streams; }
  std::vector<StreamSpec>& streams() { return is_spout() ? as_spout.streams : as_bolt.streams; }
  const Traits& traits() const { return is_spout() ? as_spout.traits : as_bolt.traits; }
  const std::optional<Keying>& keying() const { return as_bolt.keying; }
  const std::optional<WindowSpec>& window() const { return as_bolt.window; }
  bool passes_origins() const { return as_bolt.emits == Emits::PerRow || as_bolt.emits == Emits::Delayed; }
  bool emits_tracked() const { return any_tracked && (is_spout() || as_bolt.emits == Emits::PerRow); }
  /// With those of timekeepers, which come last.
  std::vector<size_t> all_inputs() const;
  std::vector<size_t> all_outputs() const;
  const ExecutorPlan& executor_of(size_t task) const;
};

/// A checked topology with every name resolved. It never changes, and all tasks share it.
struct Plan {
  std::string name;
  Config config;
  DryRun dry_run = DryRun::No;
  /// Each comes after all that send it tuples.
  std::vector<Component> components;
  std::vector<Edge> edges;
  /// The number of tasks that are sources.
  size_t sources = 0;

  SourceNumbering numbering() const { return SourceNumbering(sources); }
  const StreamSpec& stream_of(const Edge& edge) const { return components[edge.from].streams()[edge.stream]; }
  /// The component that the user sees as an edge's sender: itself, or the one that it combines for.
  const Component& sender_of(const Edge& edge) const {
    return components[components[edge.from].runs_in.value_or(edge.from)];
  }
  /// The edge by which its sender, as the user sees it, emits: itself, or the one into a combiner.
  const Edge& feed_of(const Edge& edge) const {
    const Component& sender = components[edge.from];
    return sender.combines_for ? edges[sender.inputs.front()] : edge;
  }
  /// Whether it carries a combiner's partial results.
  bool is_combined(const Edge& edge) const { return components[edge.from].combines_for && edge.stream == 0; }
  /// Whether it leads to or from a timekeeper.
  bool is_about_time(const Edge& edge) const {
    return edge.time_field || components[edge.from].keeps_time_for;
  }

  /// Of the components that the user wrote.
  std::vector<std::string> ids() const;
  std::optional<size_t> position_of(std::string_view id) const;

  /// By component: whether tuples of `component` can reach it. False for that one itself.
  std::vector<bool> downstream_of(size_t component) const;
  /// The first of those that matches, or null.
  const Component* find_downstream(size_t component,
                                   const std::function<bool(const Component&)>& matches) const;
  /// Whether all that it emits goes to rankers, which merge the `top` of each of its tasks.
  bool feeds_only_rankers(const Component& component) const;
  /// Whether a sink writes to stdout.
  bool prints() const;
};

}  // namespace storm
