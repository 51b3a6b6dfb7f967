#pragma once

#include "engine/api/output.h"
#include "engine/api/plans.h"
#include "operators/storm/java/link.h"

namespace storm::java {

/// What all tasks of a Java spout or bolt have in common.
struct ComponentConfig {
  std::shared_ptr<Jvm> jvm;
  std::string key;
  /// For Link: its streams as the JVM is to write them, and the option `config`.
  nlohmann::json opening;
  std::vector<StreamSpec> streams;

  // Of a bolt.
  std::vector<Schema> inputs;
  bool is_stateful = false;
  /// A checkpoint is to have all that it makes of its tuples.
  bool is_saved = false;

  // Of a spout.
  std::optional<Duration> until_idle;
};

std::unique_ptr<Spout> make_java_spout(const ComponentConfig& config, Context& context);
std::unique_ptr<Bolt> make_java_bolt(const ComponentConfig& config, Context& context);

/// Reads the end of an `Emit`, which has its stream, its receiver and its values, and emits that.
class EmitReader {
 public:
  EmitReader(const ComponentConfig& config, Context& context)
      : config_(config), context_(context), topology_(context.for_child().topology_context()) {}

  const TopologyContext& topology() const { return topology_; }
  void emit(ByteReader& in, Origin origin, Output& out);

 private:
  void emit_direct(size_t stream, TaskId receiver, Origin origin, Output& out);

  const ComponentConfig& config_;
  Context& context_;
  TopologyContext topology_;
  std::vector<Value> row_;
};

/// Pauses until the link's thread is done with its request. `take_replies` gives true if it has stopped for
/// want of room. With `is_work`, the time is its executor's, which as in Storm runs no other task meanwhile.
/// `next_look`, if given, says until when to wait at most, and gives nothing to leave the thread at work.
Coroutine until_done(Link& link, Output& out, bool is_work, std::function<bool()> take_replies,
                     std::function<std::optional<Instant>()> next_look = {});

}  // namespace storm::java
