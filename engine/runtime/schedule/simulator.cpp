#include "engine/runtime/schedule/simulator.h"

#include <poll.h>

#include <algorithm>

namespace storm {
namespace {

/// The caller's descriptors are looked at this often.
constexpr int kStepsBetweenPolls = 1024;

/// Waits, in real time, until `fd` or one of the others is ready. Gives whether it was `fd` alone.
bool await_readable(int fd, std::span<pollfd> others) {
  std::vector<pollfd> fds(others.begin(), others.end());
  fds.push_back({fd, POLLIN, 0});
  return poll(fds.data(), fds.size(), -1) == 1 && fds.back().revents != 0;
}

}  // namespace

bool Simulator::wait(std::span<pollfd> own, Instant until) {
  for (int step = 0; step < kStepsBetweenPolls; ++step) {
    if (dataflow_.done()) return false;
    if (const std::optional<Dataflow::Turn> turn = dataflow_.begin_turn(clock_.now())) {
      run(*turn, own);
    } else if (clock_.now() < until && !dataflow_.conductor().awaits_driver()) {
      advance(until);
    } else {
      break;
    }
  }
  poll(own.data(), own.size(), 0);
  return true;
}

void Simulator::run(const Dataflow::Turn& turn, std::span<pollfd> own) {
  std::optional<Pause> pause = turn.task->run(outbox_);
  // The clock stands still for the world outside, so nothing else happens meanwhile, and the run is
  // repeatable.
  while (pause && pause->readable) {
    pause = await_readable(*pause->readable, own) ? turn.task->run(outbox_) : Pause::yield();
  }
  const Duration cost = turn.task->take_cost();
  if (cost == Duration()) {
    dataflow_.end_turn(turn, pause, outbox_, cost, clock_.now());
    return;
  }
  const Instant end = clock_.after(cost);
  for (Envelope& envelope : outbox_) envelope.message.sent = end;
  running_.emplace(end, Running{turn, pause, std::exchange(outbox_, {}), cost});
}

void Simulator::advance(Instant until) {
  Instant next = std::min(until, dataflow_.next_deadline().value_or(until));
  if (!running_.empty()) next = std::min(next, running_.begin()->first);
  clock_.move_to(std::max(next, clock_.now()));
  while (!running_.empty() && running_.begin()->first <= next) {
    Running& ended = running_.begin()->second;
    dataflow_.end_turn(ended.turn, ended.pause, ended.outbox, ended.cost, clock_.now());
    outbox_.swap(ended.outbox);
    running_.erase(running_.begin());
  }
  dataflow_.wake_due(clock_.now());
}

void Simulator::rebalance(const Plan& placed) {
  while (!running_.empty()) advance(Instant::max());
  dataflow_.rebalance(placed, clock_.now());
}

}  // namespace storm
