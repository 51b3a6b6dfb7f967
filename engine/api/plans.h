#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/api/keying.h"
#include "engine/api/lease.h"
#include "engine/api/operator.h"
#include "engine/api/streams.h"
#include "engine/api/traits.h"
#include "engine/api/transaction.h"

// A component as its operator plans it, from its options and the fields of its inputs. The engine adds the
// stream `errors` behind those that a plan declares.

namespace storm {

using SpoutFactory = std::function<std::unique_ptr<Spout>(Context&)>;
using BoltFactory = std::function<std::unique_ptr<Bolt>(Context&)>;

/// A factory that makes each task as `Operator(config, context)`. The config outlives the tasks.
template <typename Operator, typename Config>
auto tasks_of(Config config) {
  return [shared = std::make_shared<const Config>(std::move(config))](Context& context) {
    return std::make_unique<Operator>(*shared, context);
  };
}

/// How long a spout goes on.
enum class Lifetime : uint8_t {
  Unknown,
  /// It ends by itself, and gives the same load whenever it is run.
  Repeatable,
  /// To the end of its files.
  Files,
  /// Until the run is stopped.
  Endless,
};

/// A stretch of time over which a spout emits evenly.
struct Pace {
  Duration length;
  /// Tuples a second, over all its tasks.
  double rate;
};

struct SpoutPlan {
  SpoutFactory make;
  std::vector<StreamSpec> streams;
  Traits traits;
  Lifetime lifetime = Lifetime::Unknown;
  /// Of a reader of files: its `paths`, which may be none.
  std::optional<std::vector<InputPath>> paths;
  /// Of one that keeps to a schedule.
  std::vector<Pace> schedule;
  /// Of one whose source only one run at a time may read.
  std::optional<LeasePlan> lease;
  /// Of one that finds its inputs by a pattern: whether that matches the path of a service's Destination.
  std::function<bool(const std::string&)> takes_up;
  /// For people: how far it has read, from what each of its tasks has saved.
  std::function<std::vector<std::string>(std::span<StateReader>)> positions;
  /// As Spout::commit, but as part of a transaction that is about to be committed, if its source can take
  /// part in that.
  std::function<void(StateReader&, Transaction&)> enlist;
};

/// How the rows that a bolt emits stand to those that it gets.
enum class Emits : uint8_t {
  /// Each may stem from many, as a total does.
  Gathered,
  /// Each stems from one, and has its origin. It emits with an origin only while it processes or holds that
  /// row, since that anchors: see Tracker.
  PerRow,
  /// Each has the origin of one too, but may come after that has been acked.
  Delayed,
  /// From a buffer that only the end of its input empties. So its input ends at a run's last checkpoint.
  Buffered,
};

/// Inputs that must have ended before a bolt emits anything. None of its windows closes until then.
struct AwaitedInputs {
  std::vector<size_t> inputs;
  /// What would let it emit sooner.
  std::string remedy;
};

/// How a sending task pre-aggregates for this bolt on a stream with `combine: true`.
struct Combiner {
  /// What the combiner emits, and so what the bolt gets from such an input. It holds the key's fields.
  Schema partial;
  /// Its rows carry the same input number as the bolt's own.
  BoltFactory make;
};

struct BoltPlan {
  BoltFactory make;
  std::vector<StreamSpec> streams;
  Traits traits;
  Emits emits = Emits::Gathered;
  /// It may make several different rows of one, which have an order.
  bool multiplies = false;
  bool takes_ticks = false;
  std::optional<Keying> keying;
  /// It is given the rows of each source in their order, however they have come.
  bool needs_order = false;
  /// It also emits rows that stem from no tuple, such as at a tick. In event time, its task is their source.
  bool emits_unprompted = false;
  /// Windows of its own, which the engine closes: see Bolt::advance. If they go by `time`, the engine sends
  /// late tuples to the stream `late` instead, filling its fields by name.
  std::optional<WindowSpec> window;
  AwaitedInputs awaited;
  /// Of one that passes rows on: the input fields that it decides by or computes from.
  std::vector<std::string> evaluates;
  std::optional<Combiner> combiner;
  /// Why, with these options and inputs, there is no combiner.
  std::string combine_obstacle;
};

/// Where a sink's rows go.
struct Destination {
  enum class Kind : uint8_t {
    /// It does not say, so a dry run drops the rows in its place.
    Unknown,
    /// Through Setup::open_sink. Its tasks share that, so a cluster keeps them in one process.
    Stdout,
    File,
    /// To another system, unless Planning::dry_run says otherwise.
    Service,
    /// The stats then take stdout, if no other sink does.
    Nowhere,
  };

  Kind kind = Kind::Unknown;
  /// Of a file, or the pattern of many; or what a service writes to, as SpoutPlan::takes_up knows it.
  std::string path;
  /// Of a service that is to get each row exactly once: see Setup::transaction.
  std::shared_ptr<const TransactionPlan> transaction;
};

struct SinkPlan {
  BoltFactory make;
  Traits traits;
  Destination destination;
  AwaitedInputs awaited;
  /// Its output shows the order in which it gets its rows.
  bool shows_order = false;
};

}  // namespace storm
