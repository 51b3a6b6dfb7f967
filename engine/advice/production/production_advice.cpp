#include "engine/advice/production/production_advice.h"

#include <fmt/core.h>

#include <cmath>

#include "engine/advice/phrases.h"
#include "engine/base/shell_word.h"
#include "engine/base/text.h"

namespace storm {
namespace {

double spouts_rate(const ProductionFigures& figures) {
  double rate = 0;
  for (const MeasuredComponent& component : figures.components)
    rate += component.is_spout ? component.emitted : 0;
  return rate;
}

std::string describe(const MeasuredComponent& bolt, const TaskLoads& loads) {
  std::string text =
      fmt::format("{} executes {} tuples a second, of {} each, on {} with {}; its capacity is {:.2f}.",
                  quote(bolt.id), amount(bolt.executed), time_span(bolt.latency),
                  count_of(bolt.executors, "executor"), count_of(bolt.tasks, "task"), bolt.capacity);
  if (bolt.emitted > 0 && bolt.executed > 0)
    text += fmt::format(" It emits {} for each.", amount(bolt.emitted / bolt.executed));
  if (loads.broadcast > 0) text += " It has a stream whose tuples go to every task.";
  if (loads.has_slow_executor) text += " One executor takes longer for each tuple, as on a slow machine.";
  if (bolt.executed == 0) text += " It has had nothing to do, or is stuck.";
  if (loads.excess > 0)
    text += fmt::format(" One executor has {} of the work on top of its share.",
                        percent(loads.excess / loads.total()));
  return text;
}

class Sizer {
 public:
  Sizer(const ProductionFigures& figures, const Goal& goal, Advice& advice)
      : figures_(figures), goal_(goal), advice_(advice) {}

  void size(const MeasuredComponent& component, const TaskLoads& loads) {
    size_t executors = component.executors;
    // No size below that for an even load can hold.
    if (loads.busiest(executors) > goal_.utilization)
      executors = std::max(executors, static_cast<size_t>(std::min(loads.total() / goal_.utilization,
                                                                   static_cast<double>(component.tasks))));
    const double least = std::max(goal_.utilization, loads.busiest(component.tasks));
    while (executors < component.tasks && loads.busiest(executors) > least) ++executors;
    advice_.sizes.push_back({component.id, executors, component.tasks});
    if (executors > component.executors) {
      resized_ += fmt::format(" -e {}={}", shell_word(component.id), executors);
      add(Finding::Kind::Bottleneck, component,
          fmt::format("{} would be at {:.2f} with its {}. With {} it is at {:.2f}.", quote(component.id),
                      loads.busiest(component.executors), count_of(component.executors, "executor"),
                      executors, loads.busiest(executors)));
    }
    if (least > goal_.utilization) ask_for_redeploy(component, loads, advice_.sizes.back());
  }

  void conclude() {
    if (!resized_.empty()) {
      advice_.paragraphs.push_back(
          "This needs no redeploy, but restarts the workers, so bolts lose what they hold in memory:\n\n  " +
          printable(fmt::format("storm rebalance {}{}", shell_word(figures_.name), resized_)));
    }
    advice_.outcome = redeployed_.empty() ? Advice::Outcome::Holds : Advice::Outcome::FallsShort;
    advice_.paragraphs.push_back(
        redeployed_.empty()
            ? fmt::format("{} bolt {} above a capacity of {}.",
                          resized_.empty() ? "Nothing is to be changed: no" : "No",
                          resized_.empty() ? "is" : "is then", goal_.utilization)
            : fmt::format("A rebalance is not enough for {}: that takes a redeploy.", join(redeployed_)));
  }

 private:
  void add(Finding::Kind kind, const MeasuredComponent& component, const std::string& message) {
    advice_.findings.push_back({kind, component.id, message});
    advice_.paragraphs.push_back(message);
  }

  void ask_for_redeploy(const MeasuredComponent& bolt, const TaskLoads& loads, Advice::Size& size) {
    const std::string name = redeployed_.emplace_back(quote(bolt.id));
    const double room = goal_.utilization - loads.excess - loads.broadcast;
    if (room <= 0 && loads.excess >= loads.broadcast) {
      return add(
          Finding::Kind::HotKey, bolt,
          fmt::format(
              "One task of {} would be at {:.2f} by itself, which points to a hot key or a global grouping. "
              "More executors "
              "do not help: redeploy it with partial-key grouping and a second step, or combine before it.",
              name, loads.busiest(bolt.tasks)));
    }
    if (room <= 0) {
      return add(Finding::Kind::Bottleneck, bolt,
                 fmt::format("The tuples that every task of {} gets would alone put each at {:.2f}. More "
                             "tasks do not help: redeploy it "
                             "with another grouping, or a faster bolt.",
                             name, loads.broadcast));
    }
    const double shared = loads.total() - loads.excess - loads.broadcast * static_cast<double>(bolt.tasks);
    size.executors = size.tasks = static_cast<size_t>(std::min(
        std::max(std::ceil(shared / room), static_cast<double>(bolt.tasks + 1)), kMostMeasuredTasks));
    add(Finding::Kind::TooFewTasks, bolt,
        fmt::format("{} needs {} executors, but has {}, and a rebalance adds none. Redeploy it with a "
                    "parallelism of {}, and "
                    "setNumTasks above that for room to grow.",
                    name, size.executors, count_of(bolt.tasks, "task"), size.executors));
  }

  const ProductionFigures& figures_;
  const Goal& goal_;
  Advice& advice_;
  /// The options of `storm rebalance`.
  std::string resized_;
  std::vector<std::string> redeployed_;
};

std::string unknowns(const ProductionFigures& figures, const Goal& goal, const Advice& advice) {
  std::vector<std::string> saturated;
  std::vector<std::string> without_reply;
  std::vector<std::string> sharing;
  for (size_t index = 0; index < figures.components.size(); ++index) {
    const MeasuredComponent& each = figures.components[index];
    if (is_saturated(each)) saturated.push_back(quote(each.id));
    if (!each.has_reply || (!each.is_spout && each.by_executor.empty()))
      without_reply.push_back(quote(each.id));
    if (each.tasks > each.executors && advice.sizes[index].executors > each.executors)
      sharing.push_back(quote(each.id));
  }
  std::string text = "What the figures do not tell:";
  if (!saturated.empty() && !goal.rate)
    text += fmt::format(
        "\n- How much waits at the source, as the spouts may be held back by {}. If you know the true rate, "
        "give --rate.",
        join(saturated));
  if (std::ranges::any_of(figures.components, [](const MeasuredComponent& each) {
        return is_saturated(each) && !each.has_reply;
      }))
    text +=
        "\n- How much is sent to a full bolt. It is sized for what it has executed, which may be too little.";
  if (figures.is_since_start)
    text += "\n- The peaks, as these are means since the start. Ask Storm with ?window=600 at a busy time.";
  if (!without_reply.empty())
    text += fmt::format(
        "\n- The streams and the skew of {}. Add the replies of /api/v1/topology/ID/component/NAME.",
        join(without_reply));
  if (!sharing.empty())
    text += fmt::format(
        "\n- How even the load is among the tasks that share an executor of {}. Look again after the change.",
        join(sharing));
  return text +
         "\n- The groupings and the keys, what the spouts can do, and whether the workers have the cores for "
         "more executors.";
}

}  // namespace

ProductionAdvice advise_production(const ProductionFigures& figures, const Goal& goal) {
  ProductionAdvice proposal;
  Advice& advice = proposal.advice;
  const double rate = spouts_rate(figures);
  if (rate == 0) {
    advice.paragraphs = {
        fmt::format("The spouts of {} have emitted nothing in these figures, so there is nothing to judge.",
                    quote(figures.name))};
    return proposal;
  }
  proposal.scale = goal.rate.value_or(rate) / rate;
  proposal.loads = infer_loads(figures, proposal.scale);
  std::string measured =
      fmt::format("Over {}, the spouts of {} have emitted {} tuples a second. The sizes are for {}.",
                  time_span(figures.seconds), quote(figures.name), amount(rate),
                  goal.rate ? amount(*goal.rate) : "that rate");
  for (size_t index = 0; index < figures.components.size(); ++index) {
    if (!figures.components[index].is_spout)
      measured += "\n- " + describe(figures.components[index], proposal.loads[index]);
  }
  advice.paragraphs.push_back(std::move(measured));

  Sizer sizer(figures, goal, advice);
  for (size_t index = 0; index < figures.components.size(); ++index)
    sizer.size(figures.components[index], proposal.loads[index]);
  advice.paragraphs.push_back(unknowns(figures, goal, advice));
  sizer.conclude();
  return proposal;
}

}  // namespace storm
