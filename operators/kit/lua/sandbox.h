#pragma once

#include <exception>
#include <lua.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/api/context.h"
#include "operators/kit/lua/function_bindings.h"

namespace storm::lua {

constexpr size_t kMemoryLimit = 256 * kMiB;
/// What Lua calls users' code in its messages, which so begin with `lua:LINE: `.
constexpr const char* kChunkName = "=lua";
constexpr const char* kLibraryChunkName = "=library";

using State = std::unique_ptr<lua_State, decltype(&lua_close)>;

/// The globals that every sandbox has.
const std::vector<std::string>& library_names();

/// Removes `lua:LINE: ` from the start of a message of Lua's, and gives the line.
std::optional<int> take_line_number(std::string_view& message);

/// One task's Lua: it reaches nothing outside itself, its memory is capped, and it gives up a call that
/// goes on after the run was told to end.
///
/// Lua raises errors with longjmp. The cap holds only while Lua code runs, so outside a call the host may
/// push and build values freely. A C function that Lua calls must hold nothing with a destructor whenever
/// it raises or allocates in Lua, and does whatever may throw inside `guarded`.
class Sandbox {
 public:
  explicit Sandbox(Context& context);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  static Sandbox& of(lua_State* lua) { return **static_cast<Sandbox**>(lua_getextraspace(lua)); }
  lua_State* state() const { return state_.get(); }
  Context& context() const { return context_; }
  size_t bytes() const { return bytes_; }
  /// Raises its cap, for state that has a bound of its own.
  void allow(size_t bytes) { most_bytes_ += bytes; }

  /// What `math.random` goes on from.
  std::span<char> random_state() const { return random_state_; }

  /// Leaves the value on top of the stack there for good, and gives its index.
  int pin();
  /// Drops all that is not pinned.
  void clear() const { lua_settop(state(), pinned_); }

  /// Calls the function under its arguments on the stack and leaves one result, or else the error.
  bool call(int arguments);
  /// Starts a call on a thread or, if that has yielded, goes on with it. Gives Lua's status.
  int resume(lua_State* thread, int arguments);
  /// Makes a thread whose call failed fit for the next.
  void close(lua_State* thread);

  /// Words the error on top of a thread's stack as `line 2 of LABEL: cause`. Throws instead if it is one
  /// after which the run cannot go on.
  std::string explain(lua_State* thread, std::string_view label);

  /// For C functions: runs `action`, which must not raise. If it throws, the call ends in spite of any
  /// pcall, and `explain` throws the same.
  template <typename Action>
  static void guarded(lua_State* lua, Action action) {
    try {
      action();
      return;
    } catch (...) {
      of(lua).thrown_ = std::current_exception();
    }
    abandon(lua);
  }

 private:
  static void* allocate(void* sandbox, void* block, size_t old_size, size_t size);
  static void watch(lua_State* lua, lua_Debug* event);
  static void abandon(lua_State* lua);
  static int note_line(lua_State* lua);
  static int is_abandoned(lua_State* lua);
  void open_libraries();
  bool outstays_run();

  Context& context_;
  size_t bytes_ = 0;
  size_t most_bytes_ = kMemoryLimit;
  bool running_ = false;
  int pinned_ = 0;
  std::optional<int> error_line_;
  /// When this call first saw that the run is to end, and how often it has since.
  Instant stop_seen_{};
  size_t looks_since_stop_ = 0;
  /// When it last paused since.
  Instant left_at_{};
  bool abandoned_ = false;
  std::exception_ptr thrown_;
  std::span<char> random_state_;
  FunctionBindings functions_;
  State state_;
};

}  // namespace storm::lua
