#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "engine/runtime/dataflow.h"

struct pollfd;

namespace storm {

/// Runs the turns of a dataflow on threads. They wait for nothing but work and the disk; the thread that
/// owns the pool does all waiting for timers and descriptors, in `wait`.
class ThreadPool {
 public:
  ThreadPool(Dataflow& dataflow, const Clock& clock, size_t threads);
  /// Lets the turns under way end, and begins no more.
  ~ThreadPool();

  /// Serves the tasks' timers and descriptors until one of the caller's own is ready, `until` has come or
  /// the dataflow is done, but may return sooner. False once it is done. Throws what a task threw.
  bool wait(std::span<pollfd> own, std::optional<Instant> until);

  /// See Dataflow::stop_spouts.
  bool stop_spouts();

 private:
  void take_turns();
  void work(std::unique_lock<std::mutex>& lock);
  void idle(std::unique_lock<std::mutex>& lock);
  /// Tells an idle thread, if there is a turn for it.
  void offer_turn();
  void shut_down();

  Dataflow& dataflow_;
  const Clock& clock_;
  std::mutex mutex_;
  std::condition_variable wakeup_;
  /// Mirrors Dataflow::has_turn, for threads that watch it without the lock.
  std::atomic<bool> has_turn_ = false;
  bool watching_ = false;
  bool closing_ = false;
  std::exception_ptr error_;
  /// Ends the owner's `wait`, which would otherwise last until `owner_until_`.
  Event owner_needed_;
  Instant owner_until_ = Instant::max();
  std::vector<std::thread> threads_;
};

}  // namespace storm
