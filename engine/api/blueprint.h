#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/api/grouping.h"
#include "engine/api/operator.h"
#include "engine/data/schema.h"

namespace storm {

constexpr std::string_view kDefaultStream = "default";
constexpr std::string_view kSignalsStream = "signals";
constexpr std::string_view kErrorsStream = "errors";
constexpr std::string_view kLateStream = "late";

using SpoutFactory = std::function<std::unique_ptr<Spout>(Context&)>;
using BoltFactory = std::function<std::unique_ptr<Bolt>(Context&)>;

/// A factory that makes each task as `Operator(config, context)`. The config outlives the tasks.
template <typename Operator, typename Config>
auto tasks_of(Config config) {
  return [shared = std::make_shared<const Config>(std::move(config))](Context& context) {
    return std::make_unique<Operator>(*shared, context);
  };
}

struct StreamSpec {
  std::string name;
  Schema schema;
  /// The sender names the receiver of each tuple.
  bool direct = false;
};

/// What a bolt that gathers rows by key needs of its inputs. The default grouping and lint follow from it.
struct Keying {
  enum class Result : uint8_t {
    /// A total of each key, which is wrong if the key's rows are spread over tasks or repeated.
    Totals,
    /// Some of the rows themselves, which a later stage can choose from again.
    Ranking,
    /// Rows of several inputs side by side, so equal keys of all of them must meet in one task.
    Join,
  };

  struct Side {
    size_t input;
    /// A key that it lacks gives no rows.
    bool required;
  };

  /// How values are made one.
  enum class Fold : uint8_t { Sum, Min, Max, Other };

  std::vector<FieldRef> key;
  Result result = Result::Totals;
  /// Each task emits only this many.
  std::optional<size_t> top;
  /// The field by which that top is chosen.
  std::string top_by;
  /// What would merge each of its results, were they partial; and the input fields that it can so merge.
  std::map<std::string, Fold> merged_by;
  std::multimap<std::string, Fold> merges;
  /// For each field of the key, or for none: see GroupingPlan::key_forms.
  std::vector<KeyFormFactory> forms;
  /// Of a join. One with itself has several that read the same input.
  std::vector<Side> sides;
  /// Of a join: what it emits stems from all the rows of a key together.
  bool whole_keys = false;
};

/// How a sending task pre-aggregates for this bolt on a stream with `combine: true`.
struct Combiner {
  /// What the combiner emits, and so what the bolt gets from such an input. It holds the key's fields.
  Schema partial;
  /// Its rows carry the same input number as the bolt's own.
  BoltFactory make;
};

/// What a bolt's task remembers from one row to the next, or a spout's of how far it has read.
enum class Keeps : uint8_t {
  /// Nothing that its results depend on.
  Nothing,
  /// State that it can save and restore.
  State,
  /// The same for variables of users' code, which fit any options and rows. Older checkpoints lack them.
  Variables,
  /// State out of its reach, such as a child process.
  Foreign,
};

/// A stretch of time over which a spout emits evenly.
struct Pace {
  Duration length;
  /// Tuples a second, over all its tasks.
  double rate;
};

/// Inputs that must have ended before a bolt emits anything. None of its windows closes until then.
struct AwaitedInputs {
  std::vector<size_t> inputs;
  /// What would let it emit sooner.
  std::string remedy;
};

/// A component as its operator planned it, from its options and the fields of its inputs.
struct Blueprint {
  /// The one that fits the operator's role.
  SpoutFactory make_spout;
  BoltFactory make_bolt;

  /// The plan adds `errors` behind these.
  std::vector<StreamSpec> streams;

  std::optional<Keying> keying;
  /// Windows of its own, which the engine closes: see Bolt::advance.
  std::optional<WindowSpec> window;
  AwaitedInputs awaited;
  /// Of a bolt that passes rows on: the input fields that it decides by or computes from.
  std::vector<std::string> evaluates;
  std::optional<Combiner> combiner;
  /// Why, with these options and inputs, there is no combiner.
  std::string combine_obstacle;
  /// Set by a reader of files: its `paths`, which may be none.
  std::optional<std::vector<InputPath>> paths;

  /// Set by a sink that writes a file.
  std::optional<std::string> output_path;

  /// Set by a spout that keeps to a schedule.
  std::vector<Pace> schedule;

  bool takes_ticks = false;
  /// It is a spout that ends by itself, and that gives the same load whenever it is run.
  bool repeatable = false;
  /// It is a spout that goes on until the run is stopped.
  bool endless = false;
  /// It runs users' code, so there is no telling how long a tuple takes until it has had some.
  bool may_be_slow = false;
  /// It spends its cost waiting, and so needs no core for it.
  bool waits = false;
  /// It depends on something that lives in real time, such as a child process, and cannot be simulated.
  bool external = false;
  /// Its work ends at a run's last checkpoint, so rows that came later would be a second input to it.
  bool ends_at_last_checkpoint = false;
  /// It uses Context::tracker: a bolt to ack for itself, a spout to replay for itself.
  bool tracks_itself = false;
  /// It may call Context::reject, so its input must carry origins.
  bool rejects = false;
  /// What it emits stems from single input rows and has their origins. It emits with an origin only while it
  /// processes or holds that row, since that anchors: see Tracker.
  bool passes_origins = false;
  /// It is a sink that writes to stdout.
  bool prints = false;
  /// It is a sink that shows nothing, so the stats take stdout if no other sink does.
  bool prints_stats = false;
  /// The rows that it gives may change with the number of its tasks, or with the order of its input.
  /// `test --vary` leaves such parallelism alone.
  bool depends_on_tasks = false;
  bool depends_on_order = false;
  /// Its tasks make one result together, such as a sorted list, so a cluster keeps them in one place.
  bool needs_one_process = false;
  Keeps keeps = Keeps::Nothing;
  /// It is a spout that tells its source what has been dealt with: see Spout::commit.
  bool commits = false;
};

}  // namespace storm
