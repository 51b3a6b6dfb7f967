#include "engine/advice/sizing.h"

#include <algorithm>
#include <cmath>

#include "engine/plan/planner.h"

namespace storm {
namespace {

using Size = Deployment::Size;

/// Loads that differ by less than this factor are as good as equal.
constexpr double kNearly = 1.05;

/// The executors that an even spread would take.
size_t even_need(const StageLoads& loads, double bound) {
  return static_cast<size_t>(std::clamp(std::ceil(loads.total() / bound - 1e-9), 1.0, double{kMostTasks}));
}

/// Sizes with a task for each executor. Under a hash a larger one may be worse, so each is worth a try.
std::vector<Size> free_sizes(const StageLoads& loads, double bound) {
  const size_t least = even_need(loads, bound);
  const size_t most = std::min<size_t>(4 * least + 32, kMostTasks);
  std::vector<Size> sizes;
  for (size_t count = least; count <= most; count += 1 + (count - least) / 64)
    sizes.push_back({count, count});
  return sizes;
}

std::optional<Size> first_fit(const StageLoads& loads, const std::vector<Size>& sizes, double bound) {
  const auto found = std::ranges::find_if(sizes, [&](Size size) { return fits(loads.busiest(size), bound); });
  return found == sizes.end() ? std::nullopt : std::optional(*found);
}

std::optional<Size> fit_over_tasks(const StageLoads& loads, size_t tasks, double bound) {
  const std::vector<double> rates = loads.task_rates(tasks);
  for (size_t executors = even_need(loads, bound); executors <= tasks; ++executors) {
    if (fits(loads.busiest(rates, executors), bound)) return Size{executors, tasks};
  }
  return std::nullopt;
}

class Sizer {
 public:
  Sizer(const Workload& workload, const Registry& registry, double utilization)
      : workload_(workload),
        registry_(registry),
        utilization_(utilization),
        before_(deployment_of(workload)),
        deployment_(before_),
        obstacles_(workload.stages.size()),
        warnings_(warnings_of(before_)) {}

  Proposal propose() {
    // Senders come first, as their number decides what their combiners pass on.
    for (size_t stage = 0; stage < workload_.stages.size(); ++stage) {
      if (workload_.stages[stage].cost > 0) size_stage(stage);
    }
    unpin_local(before_);
    even_out_local();
    // Shuffling into one stage changes what its tasks pass on to their neighbours.
    while (unpin_local(deployment_)) {
    }
    return {deployment_, obstacles_};
  }

 private:
  size_t warnings_of(const Deployment& deployment) const {
    Diagnostics diagnostics;
    const bool planned =
        make_plan(with_deployment(workload_, deployment), registry_, diagnostics).has_value();
    return planned ? diagnostics.count(Severity::Warning) : SIZE_MAX;
  }

  bool passes_check(const Deployment& deployment) const { return warnings_of(deployment) <= warnings_; }

  /// Each task's `top` is a result of its own, unless a ranker chooses among them.
  bool shows_tops(const Component& component) const {
    const std::optional<Keying>& keying = component.keying();
    return keying && keying->top && keying->result == Keying::Result::Totals &&
           !workload_.plan->feeds_only_rankers(component);
  }

  SizingObstacle obstacle_of(size_t index) const {
    const Stage& stage = workload_.stages[index];
    const Traits& traits = stage.component->traits();
    if (stage.inputs.empty())
      return traits.depends_on_tasks() || traits.is_external() ? SizingObstacle::RepeatedInput
                                                               : SizingObstacle::None;
    for (const size_t flow : stage.inputs) {
      if (!is_predictable(before_.routes[flow].grouping)) return SizingObstacle::OwnRouting;
    }
    if (shows_tops(*stage.component)) return SizingObstacle::SplitResults;
    if (before_.sizes[index].tasks > 1) return SizingObstacle::None;
    Deployment split = before_;
    split.sizes[index] = {2, 2};
    return passes_check(split) ? SizingObstacle::None : SizingObstacle::SplitResults;
  }

  /// Whether it gives the same rows whichever task gets a tuple.
  bool is_stateless(const Component& component) const {
    if (component.keying() || component.traits().is_external() ||
        component.traits().depends_on != DependsOn::Nothing || component.spec->takes_signals) {
      return false;
    }
    const auto index = static_cast<size_t>(&component - workload_.plan->components.data());
    const auto minds_order = [](const Component& later) { return later.traits().depends_on_order(); };
    return workload_.plan->find_downstream(index, minds_order) == nullptr;
  }

  bool keeps_tasks(size_t index) const {
    const Stage& stage = workload_.stages[index];
    const auto is_broadcast = [&](size_t flow) {
      return before_.routes[flow].grouping == GroupingType::All && !workload_.flows[flow].edge->signals;
    };
    return stage.def->written.find("numTasks") != nullptr || stage.component->traits().depends_on_tasks() ||
           std::ranges::any_of(stage.inputs, is_broadcast);
  }

  std::optional<Size> fit(size_t stage, const Deployment& deployment, double bound) const {
    const StageLoads loads(workload_, deployment, stage);
    const bool fixed = obstacles_[stage] != SizingObstacle::None;
    std::optional<Size> size;
    if (fixed || keeps_tasks(stage)) size = fit_over_tasks(loads, before_.sizes[stage].tasks, bound);
    return size || fixed ? size : first_fit(loads, free_sizes(loads, bound), bound);
  }

  /// Where no size fits: the smallest that is about as good as any.
  Size nearest(size_t stage) const {
    const StageLoads loads(workload_, deployment_, stage);
    const Size now = before_.sizes[stage];
    std::vector<Size> sizes = {now, {now.tasks, now.tasks}};
    if (obstacles_[stage] == SizingObstacle::None)
      std::ranges::copy(free_sizes(loads, utilization_), std::back_inserter(sizes));
    double best = loads.busiest(now);
    for (const Size size : sizes) best = std::min(best, loads.busiest(size));
    const double bound = best < 1 ? std::min(best * kNearly, (best + 1) / 2) : best * kNearly;
    return first_fit(loads, sizes, bound).value_or(now);
  }

  Deployment combined(size_t stage) const {
    Deployment deployment = deployment_;
    if (!workload_.stages[stage].component->as_bolt.combiner) return deployment;
    for (const size_t flow : workload_.stages[stage].inputs) {
      Deployment trial = before_;
      trial.routes[flow].combine = true;
      deployment.routes[flow].combine = passes_check(trial);
    }
    return deployment;
  }

  bool try_regrouping(size_t stage, GroupingType grouping) {
    Deployment deployment = deployment_;
    for (const size_t flow : workload_.stages[stage].inputs) {
      GroupingType& type = deployment.routes[flow].grouping;
      if (type == GroupingType::Fields || type == GroupingType::PartialKey) type = grouping;
    }
    const std::optional<Size> size = fit(stage, deployment, utilization_);
    if (!size) return false;
    deployment_ = std::move(deployment);
    deployment_.sizes[stage] = *size;
    return true;
  }

  void size_stage(size_t stage) {
    const StageLoads loads(workload_, deployment_, stage);
    const bool is_short = !fits(loads.busiest(before_.sizes[stage]), utilization_);
    // A spout's tasks go by its input, such as files or partitions, so it is never made smaller.
    if (!is_short && workload_.stages[stage].inputs.empty()) return;
    obstacles_[stage] = obstacle_of(stage);
    std::optional<Size> size = fit(stage, deployment_, utilization_);
    if (!is_short && (!size || size->executors >= before_.sizes[stage].executors))
      size = before_.sizes[stage];
    if (is_short && (!size || size->executors > 2 * even_need(loads, utilization_) + 2)) {
      const Deployment deployment = combined(stage);
      if (StageLoads(workload_, deployment, stage).total() * kNearly < loads.total()) {
        deployment_ = deployment;
        size = fit(stage, deployment_, utilization_);
      }
    }
    deployment_.sizes[stage] = size ? *size : nearest(stage);
    if (size) obstacles_[stage] = SizingObstacle::None;
    if (size || !is_stateless(*workload_.stages[stage].component)) return;
    if (loads.busiest(deployment_.sizes[stage]) < utilization_ * kNearly) return;
    if (!try_regrouping(stage, GroupingType::PartialKey)) try_regrouping(stage, GroupingType::Shuffle);
  }

  /// The flows by which local-or-shuffle takes an executor past the utilization.
  std::vector<size_t> pinned_flows(const Deployment& deployment) const {
    std::vector<size_t> pinned;
    const std::vector<double> loads = placed_loads(workload_, deployment);
    for (size_t flow = 0; flow < workload_.flows.size(); ++flow) {
      const size_t to = workload_.flows[flow].to;
      if (deployment.routes[flow].grouping != GroupingType::LocalOrShuffle || fits(loads[to], utilization_))
        continue;
      const double shuffled = StageLoads(workload_, deployment, to).busiest(deployment.sizes[to]);
      if (loads[to] > kNearly * shuffled || (loads[to] > 1 && fits(shuffled, 1))) pinned.push_back(flow);
    }
    return pinned;
  }

  bool unpin_local(const Deployment& deployment) {
    const std::vector<size_t> pinned = pinned_flows(deployment);
    for (const size_t flow : pinned) deployment_.routes[flow].grouping = GroupingType::Shuffle;
    return !pinned.empty();
  }

  /// Keeps the local streams that were even so, by giving every worker as many executors of both ends.
  void even_out_local() {
    const size_t workers = workload_.plan->config.workers;
    const size_t pinned = pinned_flows(deployment_).size();
    Deployment deployment = deployment_;
    for (size_t flow = 0; flow < workload_.flows.size(); ++flow) {
      if (deployment.routes[flow].grouping != GroupingType::LocalOrShuffle) continue;
      for (const size_t stage : {workload_.flows[flow].from, workload_.flows[flow].to}) {
        const size_t count = (deployment.sizes[stage].executors + workers - 1) / workers * workers;
        const bool is_cheap =
            count <= std::max(2 * deployment.sizes[stage].executors, before_.sizes[stage].executors);
        if (is_cheap && !keeps_tasks(stage) && obstacle_of(stage) == SizingObstacle::None &&
            fits(StageLoads(workload_, deployment, stage).busiest({count, count}), utilization_)) {
          deployment.sizes[stage] = {count, count};
        }
      }
    }
    if (pinned_flows(deployment).size() < pinned) deployment_ = std::move(deployment);
  }

  const Workload& workload_;
  const Registry& registry_;
  double utilization_;
  Deployment before_;
  Deployment deployment_;
  std::vector<SizingObstacle> obstacles_;
  /// The warnings that the topology has already.
  size_t warnings_;
};

}  // namespace

Proposal propose(const Workload& workload, const Registry& registry, double utilization) {
  return Sizer(workload, registry, utilization).propose();
}

std::optional<size_t> fewest_executors(const StageLoads& loads, double bound) {
  const std::optional<Size> size = first_fit(loads, free_sizes(loads, bound), bound);
  return size ? std::optional(size->executors) : std::nullopt;
}

}  // namespace storm
