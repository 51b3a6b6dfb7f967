#include "engine/advice/findings.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/advice/phrases.h"
#include "engine/base/text.h"

namespace storm {
namespace {

/// A share this many times the even one is worth explaining.
constexpr double kSkewed = 1.25;
constexpr size_t kMostNamedKeys = 4;
/// Scheduling takes some of a core too.
constexpr double kUsableCore = 0.85;

/// Explains one stage.
class Diagnosis {
 public:
  Diagnosis(const Workload& workload, const Deployment& before, const Proposal& proposal, size_t index,
            double utilization)
      : workload_(workload),
        before_(before),
        after_(proposal.deployment),
        obstacle_(proposal.obstacles[index]),
        stage_(workload.stages[index]),
        id_(stage_.name()),
        now_(before.sizes[index]),
        then_(after_.sizes[index]),
        utilization_(utilization),
        loads_(workload, before, index),
        keyed_(loads_.keyed()) {}

  void add_findings(double load_now, double load_then, std::vector<Finding>& findings) const {
    const auto add = [&](Finding::Kind kind, std::string message, std::optional<HotKey> hot = {}) {
      findings.push_back({kind, stage_.def->id.as_written(), std::move(message), std::move(hot)});
    };
    for (const size_t flow : stage_.inputs) {
      if (is_unpinned(flow)) add(Finding::Kind::LocalOverload, local_overload(flow, load_now));
    }
    if (fits(loads_.busiest(now_), utilization_)) return;
    const std::string fix = remedy(load_then);
    if (has_few_keys()) {
      add(Finding::Kind::Bottleneck, few_keys() + fix);
    } else if (const std::optional<HotKey> hot = hot_key()) {
      add(Finding::Kind::HotKey, describe(*hot) + fix, hot);
    } else {
      add(Finding::Kind::Bottleneck, overload() + collision() + fix);
    }
    if (then_.tasks > now_.tasks && stage_.def->written.find("numTasks") != nullptr) {
      add(Finding::Kind::TooFewTasks,
          fmt::format("{} has only {}, and {}, so no rebalance can make it large "
                      "enough. Raise numTasks to {}, which takes a restart.",
                      id_, count_of(now_.tasks, "task"),
                      stage_.has_children ? "each has one child" : "an executor needs at least one",
                      then_.tasks));
    }
  }

 private:
  bool is_unpinned(size_t flow) const {
    return before_.routes[flow].grouping == GroupingType::LocalOrShuffle &&
           after_.routes[flow].grouping == GroupingType::Shuffle;
  }

  std::string local_overload(size_t flow, double load_now) const {
    const std::string sender = workload_.stages[workload_.flows[flow].from].name();
    const double shuffled = loads_.busiest(now_);
    if (fits(load_now, std::max(shuffled, utilization_))) {
      return fmt::format(
          "At the advised sizes the workers hold uneven shares of {} and {}, so local-or-shuffle "
          "would overload some executors. Use shuffle between them.",
          sender, id_);
    }
    return fmt::format(
        "Local-or-shuffle keeps the tuples of {} in their own worker, however busy it is. That "
        "loads an executor of {} to {:.2f}, where shuffle would load each to {:.2f}. Use shuffle "
        "between them.",
        sender, id_, load_now, shuffled);
  }

  double load_of(const KeyShare& key) const { return key.share * keyed_.rate * stage_.cost; }

  /// A handful of keys, of which none stands out and each is too much for an executor.
  bool has_few_keys() const {
    const std::vector<KeyShare>& keys = keyed_.keys.heavy;
    return keys.size() > 1 && keyed_.keys.rest < 0.01 && !fits(load_of(keys.front()), utilization_) &&
           keys.front().share * static_cast<double>(keys.size()) < kSkewed;
  }

  std::string few_keys() const {
    const std::vector<KeyShare>& keys = keyed_.keys.heavy;
    return fmt::format(
        "{0} has too few keys: its tuples have only {1}, so at most {1} executors can work. At {2} "
        "a tuple, that caps it at {3} tuples/s of the {4} that it gets.",
        id_, keys.size(), time_span(stage_.cost), amount(1 / (keys.front().share * stage_.cost)),
        amount(keyed_.rate));
  }

  /// The largest key, if it is too much for an executor, or the reason that the route had to change.
  std::optional<HotKey> hot_key() const {
    if (keyed_.keys.heavy.empty()) return std::nullopt;
    const KeyShare& top = keyed_.keys.heavy.front();
    const bool rerouted = std::ranges::any_of(stage_.inputs, [&](size_t flow) {
      return !is_unpinned(flow) && before_.routes[flow] != after_.routes[flow];
    });
    if (fits(load_of(top), rerouted ? utilization_ / kSkewed : utilization_)) return std::nullopt;
    return HotKey{top.key, top.share, 1 / (top.share * stage_.cost)};
  }

  std::string describe(const HotKey& hot) const {
    return fmt::format(
        "{} has a hot key: {} is {} of its tuples, and one task gets them all. At {} a tuple, no "
        "parallelism takes it past {} tuples/s, and it gets {}.",
        id_, key_name(hot.key), percent(hot.share), time_span(stage_.cost), amount(hot.ceiling),
        amount(keyed_.rate));
  }

  std::string busiest() const {
    if (stage_.has_children && now_.tasks > now_.executors)
      return fmt::format("the busiest of its {} children, one for each task,", now_.tasks);
    return now_.executors == 1 ? "its one executor"
                               : fmt::format("the busiest of its {} executors", now_.executors);
  }

  std::string overload() const {
    return fmt::format("{} {} {} tuples/s at {} each, which loads {} to {:.2f}.", id_,
                       stage_.inputs.empty() ? "emits" : "gets", amount(keyed_.rate), time_span(stage_.cost),
                       busiest(), loads_.busiest(now_));
  }

  /// Names the keys that make one task busier than the rest by sharing it.
  std::string collision() const {
    const std::vector<KeyShare>& keys = keyed_.keys.heavy;
    const std::vector<double> rates = loads_.task_rates(now_.tasks);
    const auto busiest = std::ranges::max_element(rates);
    const double share = *busiest / keyed_.rate;
    const bool is_skewed = share * static_cast<double>(now_.tasks) >= kSkewed || then_.tasks < now_.tasks;
    if (keys.empty() || !is_skewed) return "";
    const size_t width = keys.front().key.size();
    if (std::ranges::any_of(keys, [&](const KeyShare& key) { return key.key.size() != width; })) return "";
    const std::vector<uint32_t> tasks = tasks_of_keys(keyed_.keys, width, now_.tasks);
    std::vector<std::string> names;
    size_t others = 0;
    for (size_t i = 0; i < keys.size(); ++i) {
      if (tasks[i] != busiest - rates.begin()) continue;
      if (names.size() < kMostNamedKeys) {
        names.push_back(key_name(keys[i].key));
      } else {
        ++others;
      }
    }
    if (names.empty()) return "";
    return fmt::format(
        " No key is too much by itself, but {}{} {} task {} of {}, which gets {} of the tuples.", join(names),
        others == 0 ? "" : fmt::format(" and {} more", others),
        names.size() == 1 ? "weighs on" : "collide on", busiest - rates.begin(), now_.tasks, percent(share));
  }

  std::string rerouting() const {
    std::string text;
    for (const size_t flow : stage_.inputs) {
      const Deployment::Route& route = after_.routes[flow];
      if (route == before_.routes[flow]) continue;
      const std::string sender = workload_.stages[workload_.flows[flow].from].name();
      if (route.combine != before_.routes[flow].combine) {
        text += fmt::format(
            " Set combine on the stream from {}, so that each sender adds up its tuples first.", sender);
      } else if (!is_unpinned(flow)) {
        text += fmt::format(
            " It keeps nothing by key, so group the stream from {} by {}. A key's tuples may "
            "then pass each other, and a step that it stands in for must merge partial results.",
            sender, name_of(route.grouping));
      }
    }
    return text;
  }

  bool has_input(GroupingType grouping) const {
    return std::ranges::any_of(stage_.inputs, [&](size_t flow) {
      return after_.routes[flow].grouping == grouping && !workload_.flows[flow].edge->signals;
    });
  }

  std::string hindrance() const {
    if (obstacle_ == SizingObstacle::OwnRouting)
      return "Its grouping picks tasks by a rule of its own, so measure it again with more tasks.";
    if (obstacle_ == SizingObstacle::RepeatedInput)
      return "More tasks would help only if they share its input.";
    if (has_input(GroupingType::Global))
      return "The global grouping gives one task everything, so put a parallel step before it that leaves it "
             "less.";
    if (has_input(GroupingType::All))
      return "The grouping all gives every task everything, so only a cheaper step helps.";
    if (obstacle_ == SizingObstacle::SplitResults)
      return "More tasks would change its results, unless it is grouped by its key and a last step merges "
             "them.";
    if (!has_input(GroupingType::Fields) || keyed_.keys.heavy.empty())
      return "Only a cheaper step gets further.";
    if (needs_whole_keys())
      return "All tuples of a key must meet in one task, so only a finer key or a cheaper step gets further.";
    return "To get further, group by more fields, or by partial-key with a step behind it that merges.";
  }

  bool needs_whole_keys() const {
    const Component& bolt = *stage_.component;
    if (bolt.window() && bolt.window()->shape == WindowSpec::Shape::Sessions) return true;
    const std::optional<Keying>& keying = bolt.keying();
    return keying && (keying->result == Keying::Result::Sequence || keying->result == Keying::Result::Join);
  }

  std::string remedy(double load) const {
    std::string text = rerouting();
    std::string executors = count_of(then_.executors, "executor");
    if (then_ != now_ && changes_num_tasks(stage_, then_))
      executors += fmt::format(" and numTasks {}", then_.tasks);
    if (!fits(load, utilization_ * 1.05))
      return text + fmt::format(" With {} its load is {:.2f}, about the least it can be. {}", executors, load,
                                hindrance());
    text += fmt::format(" With {} its load is {:.2f}.", executors, load);
    if (then_.tasks != now_.tasks && stage_.component->traits().depends_on_tasks())
      text += " Make sure that its results do not depend on its number of tasks.";
    return text;
  }

  const Workload& workload_;
  const Deployment& before_;
  const Deployment& after_;
  SizingObstacle obstacle_;
  const Stage& stage_;
  std::string id_;
  Deployment::Size now_;
  Deployment::Size then_;
  double utilization_;
  StageLoads loads_;
  Arrivals keyed_;
};

}  // namespace

std::vector<Finding> find_limits(const Workload& workload, const Proposal& proposal, double utilization) {
  const Deployment before = deployment_of(workload);
  const std::vector<double> now = placed_loads(workload, before);
  const std::vector<double> then = placed_loads(workload, proposal.deployment);
  std::vector<Finding> findings;
  for (size_t stage = 0; stage < workload.stages.size(); ++stage)
    Diagnosis(workload, before, proposal, stage, utilization).add_findings(now[stage], then[stage], findings);
  return findings;
}

std::optional<Finding> find_core_shortage(const Workload& workload, size_t cores) {
  const Deployment deployment = deployment_of(workload);
  std::vector<double> needs;
  double total = 0;
  for (size_t i = 0; i < workload.stages.size(); ++i)
    total +=
        needs.emplace_back(workload.stages[i].uses_core ? StageLoads(workload, deployment, i).total() : 0);
  if (total < kUsableCore * static_cast<double>(cores)) return std::nullopt;
  const auto most = std::ranges::max_element(needs);
  const std::string& id = workload.stages[static_cast<size_t>(most - needs.begin())].def->id.as_written();
  return Finding{
      Finding::Kind::CpuBound, id,
      fmt::format("This machine is out of cores. The rate takes {:.1f}, {:.1f} of them in {}, and the run "
                  "had {}, so here no parallelism gets past about {} tuples/s. The sizes are for a "
                  "machine or cluster with a core for each busy executor.",
                  total, *most, quote(id), cores,
                  amount(workload.target * static_cast<double>(cores) / total))};
}

}  // namespace storm
