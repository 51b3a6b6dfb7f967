#pragma once

#include <map>
#include <vector>

#include "engine/runtime/schedule/driver.h"

namespace storm {

/// Runs a dataflow on the caller's thread and a virtual clock. Every executor has a core to itself, and a
/// turn lasts as long as the `cost` of its tuples. Reading and writing take no time.
class Simulator final : public Driver {
 public:
  Simulator(Dataflow& dataflow, VirtualClock& clock) : dataflow_(dataflow), clock_(clock) {}

  bool wait(std::span<pollfd> own, Instant until) override;
  void act(const std::function<void(Instant)>& action) override { action(clock_.now()); }
  void rebalance(const Plan& placed) override;

 private:
  /// A turn whose work is done, but whose results are not yet due.
  struct Running {
    Dataflow::Turn turn;
    std::optional<Pause> pause;
    std::vector<Envelope> outbox;
    Duration cost;
  };

  void run(const Dataflow::Turn& turn, std::span<pollfd> own);
  /// Moves the clock to the next thing that happens, but not past `until`.
  void advance(Instant until);

  Dataflow& dataflow_;
  VirtualClock& clock_;
  /// By the time at which they end, and then as they began.
  std::multimap<Instant, Running> running_;
  std::vector<Envelope> outbox_;
};

}  // namespace storm
