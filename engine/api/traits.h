#pragma once

#include <cstdint>

namespace storm {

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

/// How saved State goes to another number of tasks.
enum class Rescales : uint8_t {
  No,
  /// Each task is given that of one saved task, since all have the same or share it.
  ByCopy,
  // With the others, each is given that of every saved task, in their order.
  /// A spout's task knows which part it is to read on.
  ByChoice,
  /// It takes the keys that its Heir names.
  ByKey,
  /// The same, and it can merge what several tasks have had of one key.
  ByMerging,
};

/// What the rows that it gives may change with. `advise` and `test --vary` leave such parallelism alone.
enum class DependsOn : uint8_t { Nothing, Tasks, Order, TasksAndOrder };

/// How it spends its time.
enum class Timing : uint8_t {
  Computes,
  /// It spends its cost waiting, and so needs no core for it.
  Waits,
  /// It runs users' code, so there is no telling how long a tuple takes until it has had some.
  Unknown,
  /// It depends on something that lives in real time, such as a child process, and cannot be simulated.
  External,
};

enum class Acking : uint8_t {
  ByEngine,
  /// It uses a Tracker: a bolt to ack for itself, a spout to replay for itself.
  ByItself,
  /// By the engine, and as a spout it tells its source what has been dealt with: see Spout::commit.
  Commits,
};

/// What the engine must know of a component of any role.
struct Traits {
  Keeps keeps = Keeps::Nothing;
  Rescales rescales = Rescales::No;
  DependsOn depends_on = DependsOn::Nothing;
  Timing timing = Timing::Computes;
  Acking acking = Acking::ByEngine;
  /// It may call Context::reject, so its input must carry origins.
  bool rejects = false;
  /// It may call Context::report_broker.
  bool has_broker = false;

  bool depends_on_tasks() const {
    return depends_on == DependsOn::Tasks || depends_on == DependsOn::TasksAndOrder;
  }
  bool depends_on_order() const {
    return depends_on == DependsOn::Order || depends_on == DependsOn::TasksAndOrder;
  }
  bool is_external() const { return timing == Timing::External; }
  bool acks_itself() const { return acking == Acking::ByItself; }
  bool commits() const { return acking == Acking::Commits; }
};

}  // namespace storm
