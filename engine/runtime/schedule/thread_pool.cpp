#include "engine/runtime/schedule/thread_pool.h"

#include <poll.h>

#include <algorithm>

namespace storm {
namespace {

using namespace std::chrono_literals;

/// Waking a sleeping thread takes about as long as a turn, so one idle thread first watches for this long.
constexpr Duration kWatchTime = 100us;

}  // namespace

ThreadPool::ThreadPool(Dataflow& dataflow, Environment& environment)
    : dataflow_(dataflow), environment_(environment), clock_(environment.clock) {
  environment.offer = [this](size_t component, size_t task, std::shared_ptr<OfferedWork> work) {
    take_offer({component, task, std::move(work)});
  };
  try {
    for (size_t i = 0; i < environment.threads; ++i) threads_.emplace_back([this, i] { take_turns(i); });
  } catch (...) {
    shut_down();
    throw;
  }
}

ThreadPool::~ThreadPool() {
  shut_down();
}

void ThreadPool::shut_down() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  wakeup_.notify_all();
  for (std::thread& thread : threads_) thread.join();
  environment_.offer = nullptr;
}

void ThreadPool::take_turns(size_t thread) {
  std::unique_lock lock(mutex_);
  try {
    work(thread, lock);
  } catch (...) {
    if (!lock) lock.lock();
    if (!error_) error_ = std::current_exception();
    closing_ = true;
    settled_.notify_one();
  }
  owner_needed_.raise();
}

void ThreadPool::work(size_t thread, std::unique_lock<std::mutex>& lock) {
  std::vector<Envelope> outbox;
  while (!closing_ && !dataflow_.done()) {
    if (settling_) {
      wakeup_.wait(lock);
      continue;
    }
    Instant now = clock_.now();
    dataflow_.wake_due(now);
    const std::optional<Dataflow::Turn> turn = dataflow_.begin_turn(now, thread);
    offer_turn();
    if (!turn) {
      offers_.empty() ? idle(lock) : run_offer(lock);
      continue;
    }
    ++turns_;
    lock.unlock();
    const Duration start = thread_time();
    const std::optional<Pause> pause = turn->task->run(outbox);
    const Duration busy = thread_time() - start;
    lock.lock();
    now = clock_.now();
    dataflow_.end_turn(*turn, pause, outbox, busy, now);
    if (--turns_ == 0 && settling_) settled_.notify_one();
    const bool waits = pause && (pause->readable || pause->until.value_or(Instant::max()) < owner_until_);
    if (waits || dataflow_.conductor().awaits_driver()) owner_needed_.raise();
  }
}

void ThreadPool::take_offer(Offer offer) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(offers_, [](const Offer& earlier) { return earlier.work->is_over(); });
  offers_.push_back(std::move(offer));
  offer_turn();
}

void ThreadPool::run_offer(std::unique_lock<std::mutex>& lock) {
  const auto [component, task, work] = std::move(offers_.front());
  offers_.pop_front();
  offer_turn();
  lock.unlock();
  const Duration start = thread_time();
  work->try_to_do();
  const Duration busy = thread_time() - start;
  lock.lock();
  dataflow_.count_busy(component, task, busy);
}

void ThreadPool::idle(std::unique_lock<std::mutex>& lock) {
  if (!watching_) {
    watching_ = true;
    lock.unlock();
    const Instant until = clock_.now() + kWatchTime;
    while (!has_turn_.load(std::memory_order_relaxed) && clock_.now() < until) std::this_thread::yield();
    lock.lock();
    watching_ = false;
  }
  if (!closing_ && !dataflow_.has_turn() && offers_.empty()) wakeup_.wait(lock);
}

void ThreadPool::offer_turn() {
  const bool has_work = dataflow_.has_turn() || !offers_.empty();
  has_turn_.store(has_work, std::memory_order_relaxed);
  if (has_work && !watching_) wakeup_.notify_one();
}

bool ThreadPool::wait(std::span<pollfd> own, Instant until) {
  std::vector<pollfd> fds(own.begin(), own.end());
  std::vector<size_t> slots;
  std::unique_lock lock(mutex_);
  if (error_) std::rethrow_exception(error_);
  if (dataflow_.done()) return false;
  for (const auto& [slot, fd] : dataflow_.awaited()) {
    slots.push_back(slot);
    fds.push_back({fd, POLLIN, 0});
  }
  fds.push_back({owner_needed_.fd(), POLLIN, 0});
  const Instant end = std::min(until, dataflow_.next_deadline().value_or(until));
  owner_until_ = end;
  lock.unlock();

  poll_for(fds, end == Instant::max() ? std::nullopt : std::optional(end - clock_.now()));
  owner_needed_.lower();
  std::copy_n(fds.begin(), own.size(), own.begin());

  lock.lock();
  const Instant now = clock_.now();
  for (size_t i = 0; i < slots.size(); ++i) {
    if (fds[own.size() + i].revents != 0) dataflow_.wake(slots[i], now);
  }
  dataflow_.wake_due(now);
  offer_turn();
  return true;
}

void ThreadPool::act(const std::function<void(Instant)>& action) {
  const std::scoped_lock lock(mutex_);
  action(clock_.now());
  offer_turn();
}

void ThreadPool::rebalance(const Plan& placed) {
  std::unique_lock lock(mutex_);
  settling_ = true;
  settled_.wait(lock, [&] { return turns_ == 0 || closing_; });
  settling_ = false;
  if (!closing_) dataflow_.rebalance(placed, clock_.now());
  wakeup_.notify_all();
}

}  // namespace storm
