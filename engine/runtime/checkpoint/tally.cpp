#include "engine/runtime/checkpoint/tally.h"

#include <xxhash.h>

#include <algorithm>

#include "engine/runtime/checkpoint/task_states.h"

namespace storm {

Tally take_tally(const Environment& environment, Dataflow& dataflow) {
  return collect(dataflow.tasks(), [&](TaskAddress address) {
    Task& task = dataflow.task(address);
    TaskTally tally{address, dataflow.stats_of(address, environment.clock.now()), task.holding()};
    if (task.spout() != nullptr && environment.settings.saves_state) {
      const std::string saved = save_task(task).bytes;
      tally.position = XXH3_64bits(saved.data(), saved.size());
    }
    return tally;
  });
}

BoltHoldings holdings_of(const Plan& plan, const Tally& tally) {
  BoltHoldings holdings(plan.components.size());
  for (const TaskTally& task : tally) {
    if (!task.holding) continue;
    const Task::Holding& one = *task.holding;
    std::optional<Task::Holding>& all = holdings[task.address.component];
    all = all ? Task::Holding{std::max(all->until, one.until), std::min(all->closed, one.closed),
                              std::min(all->settled, one.settled)}
              : one;
  }
  return holdings;
}

}  // namespace storm
