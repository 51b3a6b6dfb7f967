#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/api/plans.h"
#include "operators/kit/lua/program.h"
#include "operators/kit/lua/sandbox.h"
#include "operators/kit/lua/tables.h"

namespace storm::lua {

/// One task's run of a program. Its calls pause inside `emit` while the output is full:
///
///     co_await runner.load(out);
///     runner.push_function("name");  // and then its arguments, on runner.stack()
///     if (!runner.start(arguments, out)) co_await runner.complete();
///     if (runner.failure()) …
class Runner {
 public:
  /// `streams` are the plan's. They and the program must outlive this.
  Runner(const Program& program, std::span<const StreamSpec> streams, Context& context);

  /// The globals that it gives a program besides the library.
  static const std::vector<std::string>& names();

  /// Runs the chunk's top level, the first time only; an error there ends the run. It is not for
  /// constructors, where nothing could end a loop.
  Coroutine load(Output& out) { return loaded_ ? Coroutine() : run_top_level(out); }

  Sandbox& sandbox() { return sandbox_; }
  /// Of the thread that calls run on. It is empty between them.
  lua_State* stack() const { return thread_; }
  /// False, with nothing pushed, if the program has no global of this name.
  bool push_function(const char* name);
  /// Values that go in front of those that the program emits, such as a window's bounds. They are counted
  /// among the streams' fields, and must stay valid.
  void set_leading(std::span<const Value> values) { leading_ = values; }

  /// Calls the function under its arguments on the stack. False if it has paused and must be completed.
  bool start(int arguments, Output& out, Origin origin = {});
  Coroutine complete();
  /// Why the last call failed, if it did. What it had emitted by then stays emitted.
  const std::optional<std::string>& failure() const { return failure_; }
  /// Ends the run if the last call failed.
  void require_success(std::string_view call = {}) const;

 private:
  template <int (Runner::*Method)(lua_State*)>
  static int method(lua_State* lua) {
    return (static_cast<Runner*>(lua_touserdata(lua, lua_upvalueindex(1)))->*Method)(lua);
  }

  Coroutine run_top_level(Output& out);
  bool advance(int arguments);

  int emit(lua_State* lua);
  int emit_to(lua_State* lua);
  int emit_direct(lua_State* lua);
  int task_count(lua_State* lua);
  int now(lua_State* lua);
  size_t find_stream(lua_State* lua, std::string_view name);
  int send(lua_State* lua, size_t stream, int first, std::optional<uint32_t> receiver);
  template <typename Message>
  int raise(lua_State* lua, Message message);

  const Program& program_;
  std::span<const StreamSpec> streams_;
  /// By stream: Context::direct_receivers.
  std::vector<size_t> receivers_;
  Sandbox sandbox_;
  lua_State* thread_;
  bool loaded_ = false;

  Output* out_ = nullptr;
  Origin origin_;
  std::span<const Value> leading_;
  std::vector<Value> row_;
  ValueReader reader_;
  /// Whether it was `emit` that yielded.
  bool waits_for_room_ = false;
  std::string raised_;
  std::optional<std::string> failure_;
};

}  // namespace storm::lua
