#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "engine/runtime/schedule/driver.h"

namespace storm {

/// Runs the turns of a dataflow on threads. They wait for nothing but work and the disk; the thread that
/// owns the pool does all waiting for timers and descriptors, in `wait`.
class ThreadPool final : public Driver {
 public:
  ThreadPool(Dataflow& dataflow, Environment& environment);
  /// Lets the turns under way end, and begins no more.
  ~ThreadPool() override;

  bool wait(std::span<pollfd> own, Instant until) override;
  void act(const std::function<void(Instant)>& action) override;
  /// Waits for the turns under way to end.
  void rebalance(const Plan& placed) override;

 private:
  struct Offer {
    size_t component;
    size_t task;
    std::shared_ptr<OfferedWork> work;
  };

  void take_turns(size_t thread);
  void take_offer(Offer offer);
  void work(size_t thread, std::unique_lock<std::mutex>& lock);
  void run_offer(std::unique_lock<std::mutex>& lock);
  void idle(std::unique_lock<std::mutex>& lock);
  /// Tells an idle thread, if there is a turn for it.
  void offer_turn();
  void shut_down();

  Dataflow& dataflow_;
  Environment& environment_;
  const Clock& clock_;
  std::mutex mutex_;
  std::condition_variable wakeup_;
  /// Whether there is a turn or an offer, for threads that watch without the lock.
  std::atomic<bool> has_turn_ = false;
  bool watching_ = false;
  bool closing_ = false;
  /// While set, no turn begins, and the last one to end says so.
  bool settling_ = false;
  size_t turns_ = 0;
  std::condition_variable settled_;
  std::exception_ptr error_;
  /// Oldest first: see Context::offer.
  std::deque<Offer> offers_;
  /// Ends the owner's `wait`, which would otherwise last until `owner_until_`.
  Event owner_needed_;
  Instant owner_until_ = Instant::max();
  std::vector<std::thread> threads_;
};

}  // namespace storm
