#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>

namespace storm {

/// A job that is done once, by whichever thread comes to it first: see Context::offer.
class OfferedWork {
 public:
  explicit OfferedWork(std::function<void()> job) : job_(std::move(job)) {}

  /// Does it, unless another thread does or has.
  void try_to_do() noexcept;
  /// Does it or waits for the thread that does, and throws what it threw.
  void finish();
  /// Afterwards it is not under way, and never will be.
  void cancel() noexcept;
  bool is_over() const { return over_; }

 private:
  void do_once() noexcept;

  std::mutex mutex_;
  std::function<void()> job_;
  std::exception_ptr error_;
  std::atomic<bool> over_ = false;
};

/// The threads of a run, as those that may be idle, and how to offer them work.
struct Helpers {
  size_t threads = 1;
  /// May be unset, and then all work is left to its owner.
  std::function<void(std::shared_ptr<OfferedWork>)> offer;
};

}  // namespace storm
