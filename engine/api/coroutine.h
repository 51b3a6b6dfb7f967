#pragma once

#include <coroutine>
#include <cstdint>
#include <exception>
#include <optional>
#include <utility>

#include "engine/base/units.h"

namespace storm {

/// Why an operator gives its thread back. It may be resumed early, so it checks again what it waits for.
struct Pause {
  enum class Reason : uint8_t {
    /// None: `co_await` goes straight on.
    None,
    /// It has more to do at once, as soon as there is room downstream.
    Yield,
    /// It has nothing to do until the time comes or the descriptor is readable.
    Idle,
    /// As Idle, but for want of room outside the topology, so the time counts as blocked.
    Blocked,
    /// It stands in for work that lasts until the time: its executor is busy, though it needs no core.
    Busy,
    /// The engine's own: a bolt's task waits for messages, or else until the time comes.
    Input,
  };

  Reason reason = Reason::None;
  std::optional<Instant> until;
  std::optional<int> readable;

  static Pause yield() { return {Reason::Yield, {}, {}}; }
  static Pause until_time(Instant time) { return {Reason::Idle, time, {}}; }
  static Pause until_readable(int fd) { return {Reason::Idle, {}, fd}; }
};

/// What an operator's method still has to do.
///
/// A method that never pauses does its job and returns `{}`. One that may is a coroutine, which can
/// `co_await` a Pause or other Coroutine. It starts at once, and its arguments stay valid until it is done.
/// Compilers keep a coroutine's variables in memory, so per-tuple loops belong in plain functions.
class [[nodiscard]] Coroutine {
 public:
  struct promise_type;

  Coroutine() = default;
  Coroutine(Coroutine&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Coroutine& operator=(Coroutine&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Coroutine();

  /// Whether it has run to its end. Throws what it threw.
  bool done() const;
  /// What unfinished work waits for.
  const Pause& pause() const;
  /// Runs unfinished work to its next pause or its end.
  void resume() const;

 private:
  using Handle = std::coroutine_handle<promise_type>;

  explicit Coroutine(Handle handle) : handle_(handle) {}
  bool stopped() const { return !handle_ || handle_.done(); }

  Handle handle_;
};

struct Coroutine::promise_type {
  struct PauseAwaiter : std::suspend_always {
    bool ready;
    bool await_ready() const noexcept { return ready; }
  };

  struct WorkAwaiter : std::suspend_always {
    promise_type* outer;
    bool await_ready() const noexcept { return outer->inner.stopped(); }
    void await_resume() const { std::exchange(outer->inner, {}).done(); }
  };

  Coroutine get_return_object() { return Coroutine(Handle::from_promise(*this)); }
  static std::suspend_never initial_suspend() noexcept { return {}; }
  static std::suspend_always final_suspend() noexcept { return {}; }
  void return_void() {}
  void unhandled_exception() { error = std::current_exception(); }

  PauseAwaiter await_transform(const Pause& wanted) {
    pause = wanted;
    return {{}, wanted.reason == Pause::Reason::None};
  }
  WorkAwaiter await_transform(Coroutine work) {
    inner = std::move(work);
    return {{}, this};
  }

  Pause pause;
  /// The work that this one awaits, if any.
  Coroutine inner;
  std::exception_ptr error;
};

inline Coroutine::~Coroutine() {
  if (!handle_) return;
  // The work that it awaits may refer to its variables.
  handle_.promise().inner = {};
  handle_.destroy();
}

inline bool Coroutine::done() const {
  if (handle_ && handle_.promise().error) std::rethrow_exception(handle_.promise().error);
  return stopped();
}

inline const Pause& Coroutine::pause() const {
  const promise_type& promise = handle_.promise();
  return promise.inner.stopped() ? promise.pause : promise.inner.pause();
}

inline void Coroutine::resume() const {
  const Coroutine& inner = handle_.promise().inner;
  if (!inner.stopped()) inner.resume();
  if (inner.stopped()) handle_.resume();
}

}  // namespace storm
