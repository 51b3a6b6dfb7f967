#pragma once

#include "engine/api/planning.h"
#include "operators/kit/formats/whole_records.h"
#include "operators/kit/lua/runner.h"
#include "operators/kit/lua/variables.h"

namespace storm::lua {

struct ScriptPlan {
  std::vector<Input> inputs;
  std::vector<StreamSpec> streams;
  Program program;
};

/// Calls the functions of one task's script, and saves its variables.
class ScriptCalls {
 public:
  ScriptCalls(const ScriptPlan& plan, Context& context);

  Runner& runner() { return runner_; }
  /// Before any other call.
  Coroutine load(Output& out) { return variables_.load(out); }

  /// Calls `process` for each row, and rejects those that it fails on.
  Coroutine process(Rows rows, Output& out);
  /// Calls a function with no arguments, if the script has it. A failure ends the run.
  Coroutine call(const char* function, Output& out);
  Coroutine finish(Output& out);

  /// There is no telling what its variables hold, only whether it has a later chance to emit that.
  bool holds_rows() const;
  /// These come last in a task's state.
  void save(StateWriter& state);
  bool has_variables() const { return variables_.have_changed(); }
  void restore(StateReader& state) { variables_.restore(state); }

 private:
  /// Keeps a name on the sandbox's stack, from where it is copied with no hashing.
  int pin(std::string_view name);
  /// Gives the first row from `row` on whose call paused or failed.
  size_t process_while_plain(const Rows& rows, size_t row, Output& out);
  void push_arguments(const Rows& rows, size_t row);

  const ScriptPlan& plan_;
  Context& context_;
  Runner runner_;
  Variables variables_;
  /// By input: where its stream's name is pinned, followed by its sender's id and its fields' names.
  std::vector<int> names_;
  /// By input, for those that are open.
  std::vector<std::optional<WholeRecords>> records_;
  std::vector<const Value*> columns_;
  bool paused_ = false;
  bool given_rows_ = false;
  bool finished_ = false;
};

}  // namespace storm::lua
