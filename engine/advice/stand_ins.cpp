#include "engine/advice/stand_ins.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/advice/loads.h"

namespace storm {
namespace {

/// The tuples of a whole simulation, as far as every executor still gets its least.
constexpr double kTuples = 300'000;
constexpr double kLeastPerExecutor = 500;
constexpr double kMostPerExecutor = 10'000;
/// A spout emits this many times.
constexpr double kSteps = 2000;

struct Outflow {
  /// For each tuple that a bolt executes, or for all of a spout's schedule.
  double tuples;
  KeyDealer keys;
  /// Of a grouping that cannot be worked out: the measured shares of the tasks, cumulated.
  std::vector<double> receivers;
};

struct Behaviour {
  std::vector<Outflow> outflows;
  /// Of a spout: when it emits, and which part of all its tuples.
  std::vector<std::pair<Instant, double>> steps;
};

/// Emits on each stream in proportion, carrying fractions over.
class Feeder {
 public:
  Feeder(const Behaviour& behaviour, const Context& context)
      : outflows_(behaviour.outflows),
        owed_(outflows_.size(),
              (static_cast<double>(context.task_index()) + 0.5) / static_cast<double>(context.task_count())),
        dealt_(outflows_.size(), uint64_t{context.task_index()} * 1'000'003) {}

  void feed(double amount, Output& out) {
    for (size_t i = 0; i < outflows_.size(); ++i) {
      const auto& [tuples, keys, receivers] = outflows_[i];
      row_.assign(std::max<size_t>(1, keys.width()), Value());
      for (owed_[i] += amount * tuples; owed_[i] >= 1; --owed_[i], ++dealt_[i]) {
        keys.deal(dealt_[i], row_);
        if (receivers.empty()) {
          out.stream(i).emit(row_);
        } else {
          out.stream(i).emit_direct(static_cast<uint32_t>(pick_evenly(receivers, dealt_[i])), row_);
        }
      }
    }
  }

 private:
  const std::vector<Outflow>& outflows_;
  std::vector<double> owed_;
  std::vector<uint64_t> dealt_;
  std::vector<Value> row_;
};

class StandInSpout final : public Spout {
 public:
  StandInSpout(const Behaviour& behaviour, Context& context)
      : behaviour_(behaviour), context_(context), feeder_(behaviour, context) {}

  Coroutine run(Source& /*source*/, Output& out) override {
    for (const std::pair<Instant, double>& step : behaviour_.steps) {
      co_await Pause::yield();
      while (context_.now() < step.first) co_await Pause::until_time(step.first);
      feeder_.feed(step.second / static_cast<double>(context_.task_count()), out);
    }
  }

 private:
  const Behaviour& behaviour_;
  Context& context_;
  Feeder feeder_;
};

class StandInBolt final : public Bolt {
 public:
  StandInBolt(const Behaviour& behaviour, Context& context) : feeder_(behaviour, context) {}

  Coroutine process(Rows rows, Output& out) override {
    feeder_.feed(static_cast<double>(rows.size()), out);
    return {};
  }

 private:
  Feeder feeder_;
};

std::vector<std::pair<Instant, double>> steps_of(const std::vector<Moment>& schedule, size_t spout) {
  double seconds = 0;
  double tuples = 0;
  for (const Moment& moment : schedule) {
    seconds += moment.seconds;
    tuples += moment.seconds * moment.rates[spout];
  }
  std::vector<std::pair<Instant, double>> steps;
  double now = 0;
  for (const Moment& moment : schedule) {
    const auto count = static_cast<size_t>(std::ceil(kSteps * moment.seconds / seconds));
    const double length = moment.seconds / static_cast<double>(count);
    for (size_t i = 0; i < count && tuples > 0; ++i, now += length)
      steps.emplace_back(from_seconds(now), length * moment.rates[spout] / tuples);
  }
  return steps;
}

/// Adds the edge, with a stream of its own.
Outflow connect(Plan& plan, const Flow& flow, GroupingType grouping, const KeyShares& keys, double tuples) {
  Outflow outflow{tuples, KeyDealer(keys, flow.key_width)};
  Component& sender = plan.components[flow.from];
  Component& receiver = plan.components[flow.to];
  Edge edge{.from = flow.from,
            .stream = sender.outputs.size(),
            .to = flow.to,
            .input = receiver.inputs.size(),
            .grouping = {.type = grouping, .fields = std::vector<size_t>(flow.key_width)}};
  std::iota(edge.grouping.fields.begin(), edge.grouping.fields.end(), 0);
  if (!is_predictable(grouping)) {
    edge.grouping.type = GroupingType::Direct;
    std::partial_sum(flow.task_shares.begin(), flow.task_shares.end(), std::back_inserter(outflow.receivers));
  }
  sender.streams().push_back({.schema = {std::vector<Field>(std::max<size_t>(1, flow.key_width))},
                              .direct = !is_predictable(grouping)});
  sender.carries_origins.push_back(false);
  sender.outputs.push_back(plan.edges.size());
  receiver.inputs.push_back(plan.edges.size());
  plan.edges.push_back(std::move(edge));
  return outflow;
}

/// In the workers where they are.
void give_each_task_an_executor(Component& component) {
  for (const ExecutorPlan& shared : std::exchange(component.executors, {})) {
    for (size_t task = 0; task < shared.tasks; ++task) {
      ExecutorPlan& own = component.executors.emplace_back(shared);
      own.first_task += task;
      own.tasks = 1;
    }
  }
}

}  // namespace

Plan stand_in_plan(const Workload& workload, const Deployment& deployment,
                   const std::vector<Moment>& schedule, const std::vector<double>& tuples) {
  Plan plan = placed_stages(workload, deployment);
  double executors = 0;
  for (size_t i = 0; i < plan.components.size(); ++i) {
    if (workload.stages[i].has_children) give_each_task_an_executor(plan.components[i]);
    executors += static_cast<double>(plan.components[i].executors.size());
  }
  const double per_executor = std::clamp(kTuples / executors, kLeastPerExecutor, kMostPerExecutor);
  const auto budget = [&](size_t stage) {
    return per_executor * static_cast<double>(plan.components[stage].executors.size());
  };

  // Real tuples: those that arrive by each flow, and those that each stage handles.
  std::vector<Arrivals> arrivals;
  std::vector<double> arrived;
  std::vector<double> handled(workload.stages.size());
  for (size_t i = 0; i < workload.flows.size(); ++i) {
    const Flow& flow = workload.flows[i];
    arrivals.push_back(arrivals_of(workload, deployment, i));
    arrived.push_back(flow.rate > 0 ? tuples[i] * arrivals[i].rate / flow.rate : 0);
    const size_t copies =
        deployment.routes[i].grouping == GroupingType::All ? deployment.sizes[flow.to].tasks : 1;
    handled[flow.to] += arrived[i] * static_cast<double>(copies);
  }
  std::vector<Behaviour> behaviours(workload.stages.size());
  std::vector<double> emitted(workload.stages.size());
  for (size_t i = 0; i < workload.flows.size(); ++i) {
    const Flow& flow = workload.flows[i];
    const double sent = arrived[i] > 0 ? budget(flow.to) * arrived[i] / handled[flow.to] : 0;
    emitted[flow.from] += sent;
    const double each = plan.components[flow.from].is_spout() ? sent : sent / budget(flow.from);
    behaviours[flow.from].outflows.push_back(
        connect(plan, flow, deployment.routes[i].grouping, arrivals[i].keys, each));
  }
  for (size_t i = 0; i < behaviours.size(); ++i) {
    Component& component = plan.components[i];
    if (!component.is_spout()) {
      component.cost = from_seconds(workload.stages[i].cost * handled[i] / budget(i));
      component.as_bolt.make = tasks_of<StandInBolt>(std::move(behaviours[i]));
      continue;
    }
    for (const Moment& moment : schedule) handled[i] += moment.seconds * moment.rates[i];
    if (emitted[i] > 0) component.cost = from_seconds(workload.stages[i].cost * handled[i] / emitted[i]);
    behaviours[i].steps = steps_of(schedule, i);
    component.as_spout.make = tasks_of<StandInSpout>(std::move(behaviours[i]));
    component.is_source = true;
    component.first_source = std::exchange(plan.sources, plan.sources + component.tasks);
  }
  return plan;
}

}  // namespace storm
