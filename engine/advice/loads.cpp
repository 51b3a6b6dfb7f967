#include "engine/advice/loads.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "engine/plan/placement.h"
#include "engine/routing/key_groupings.h"
#include "engine/routing/router.h"

namespace storm {
namespace {

/// A combiner holds its totals for 100 ms.
constexpr double kFlushesPerSecond = 10;
constexpr size_t kLeastDealt = 8192;
constexpr size_t kDealtPerTask = 64;

template <typename Fill>
std::vector<uint32_t> route(GroupingType type, size_t rows, size_t width, size_t tasks, Fill fill) {
  const auto batch = std::make_shared<Batch>();
  batch->size = rows;
  batch->columns.resize(width);
  std::vector<Value> key(width);
  for (size_t row = 0; row < rows; ++row) {
    fill(row, key);
    for (size_t i = 0; i < width; ++i) batch->columns[i].push_back(key[i]);
  }
  std::vector<size_t> fields(width);
  std::iota(fields.begin(), fields.end(), 0);
  Assignment assignment;
  const auto grouping =
      type == GroupingType::Fields ? fields_grouping(fields, tasks, {}) : partial_key_grouping(fields, tasks);
  grouping->choose(Rows({batch, 0, rows}, 0), assignment);
  return {assignment.tasks.begin(), assignment.tasks.end()};
}

std::vector<double> fields_shares(const KeyShares& keys, size_t width, size_t tasks) {
  std::vector<double> shares(tasks, keys.rest / static_cast<double>(tasks));
  const std::vector<uint32_t> chosen = tasks_of_keys(keys, width, tasks);
  for (size_t i = 0; i < chosen.size(); ++i) shares[chosen[i]] += keys.heavy[i].share;
  return shares;
}

std::vector<double> partial_key_shares(const KeyShares& keys, size_t width, size_t tasks) {
  const KeyDealer dealer(keys, width);
  const size_t rows = std::max(kLeastDealt, kDealtPerTask * tasks);
  const auto deal = [&](size_t row, std::vector<Value>& key) { dealer.deal(row, key); };
  std::vector<double> shares(tasks);
  for (const uint32_t task : route(GroupingType::PartialKey, rows, width, tasks, deal))
    shares[task] += 1 / static_cast<double>(rows);
  return shares;
}

/// Shares out a flow as local-or-shuffle does, given what each sending task handles.
std::vector<double> local_rates(const Component& sender, const std::vector<double>& sender_rates,
                                const Component& receiver, double rate) {
  std::vector<size_t> workers;
  for (const ExecutorPlan& executor : receiver.executors)
    workers.insert(workers.end(), executor.tasks, executor.worker);
  std::map<size_t, double> by_worker;
  for (size_t task = 0; task < sender.tasks; ++task)
    by_worker[sender.executor_of(task).worker] += sender_rates[task];
  const double total = std::accumulate(sender_rates.begin(), sender_rates.end(), 0.0);
  std::vector<double> rates(receiver.tasks);
  for (const auto& [worker, part] : by_worker) {
    if (part == 0) continue;
    const std::vector<size_t> reached = reachable_tasks(GroupingType::LocalOrShuffle, 0, worker, workers);
    for (const size_t task : reached)
      rates[task] += rate * part / total / static_cast<double>(reached.size());
  }
  return rates;
}

void add_to(std::vector<double>& sums, const std::vector<double>& parts) {
  for (size_t i = 0; i < sums.size(); ++i) sums[i] += parts[i];
}

}  // namespace

Arrivals arrivals_of(const Workload& workload, const Deployment& deployment, size_t flow) {
  const Flow& sent = workload.flows[flow];
  if (!deployment.routes[flow].combine || sent.rate == 0) return {sent.rate, sent.keys};
  const double flushes = kFlushesPerSecond * static_cast<double>(deployment.sizes[sent.from].tasks);
  // A key is in a flush if it came at least once since the last. Rare keys are taken never to repeat.
  const auto combined = [&](double share) { return -flushes * std::expm1(-share * sent.rate / flushes); };
  if (sent.key_width == 0) return {combined(1), sent.keys};
  Arrivals arrivals{sent.keys.rest * sent.rate, sent.keys};
  arrivals.keys.rest = arrivals.rate;
  for (KeyShare& heavy : arrivals.keys.heavy) arrivals.rate += heavy.share = combined(heavy.share);
  for (KeyShare& heavy : arrivals.keys.heavy) heavy.share /= arrivals.rate;
  arrivals.keys.rest /= arrivals.rate;
  return arrivals;
}

bool is_predictable(GroupingType grouping) {
  return grouping != GroupingType::Direct && grouping != GroupingType::Custom;
}

std::vector<uint32_t> tasks_of_keys(const KeyShares& keys, size_t width, size_t tasks) {
  return route(GroupingType::Fields, keys.heavy.size(), width, tasks,
               [&](size_t row, std::vector<Value>& key) {
                 for (size_t i = 0; i < width; ++i) key[i] = Value::of_int(keys.heavy[row].key[i].hash);
               });
}

StageLoads::StageLoads(const Workload& workload, const Deployment& deployment, size_t stage)
    : stage_(workload.stages[stage]) {
  for (const size_t flow : stage_.inputs)
    inputs_.push_back(
        {&workload.flows[flow], deployment.routes[flow], arrivals_of(workload, deployment, flow)});
}

double StageLoads::total() const {
  return stage_.cost * task_rates(1).front();
}

std::vector<double> StageLoads::task_rates(size_t input, size_t tasks) const {
  const auto& [flow, route, arrivals] = inputs_[input];
  std::vector<double> shares(tasks, route.grouping == GroupingType::All ? 1 : 1 / static_cast<double>(tasks));
  const bool as_measured =
      tasks == flow->task_shares.size() && route.grouping == flow->edge->grouping.type && !route.combine;
  if (route.grouping == GroupingType::Global) {
    shares.assign(tasks, 0);
    shares.front() = 1;
  } else if (!is_predictable(route.grouping)) {
    if (tasks == flow->task_shares.size()) shares = flow->task_shares;
  } else if (route.grouping == GroupingType::Fields) {
    shares = as_measured ? flow->task_shares : fields_shares(arrivals.keys, flow->key_width, tasks);
  } else if (route.grouping == GroupingType::PartialKey) {
    shares = as_measured ? flow->task_shares : partial_key_shares(arrivals.keys, flow->key_width, tasks);
  }
  for (double& share : shares) share *= arrivals.rate;
  return shares;
}

std::vector<double> StageLoads::task_rates(size_t tasks) const {
  std::vector<double> rates(tasks, stage_.rate / static_cast<double>(tasks));
  for (size_t input = 0; input < inputs_.size(); ++input) add_to(rates, task_rates(input, tasks));
  return rates;
}

double StageLoads::busiest(const Deployment::Size& size) const {
  return busiest(task_rates(size.tasks), size.executors);
}

double StageLoads::busiest(const std::vector<double>& task_rates, size_t executors) const {
  if (stage_.has_children) return std::ranges::max(task_rates) * stage_.cost;
  double most = 0;
  for (const ExecutorPlan& executor : split_tasks(task_rates.size(), executors)) {
    const auto own = std::span(task_rates).subspan(executor.first_task, executor.tasks);
    most = std::max(most, std::accumulate(own.begin(), own.end(), 0.0));
  }
  return most * stage_.cost;
}

Arrivals StageLoads::keyed() const {
  Arrivals all{task_rates(1).front()};
  std::map<Key, double> rates;
  for (const auto& [flow, route, arrivals] : inputs_) {
    if (route.grouping != GroupingType::Fields || arrivals.rate == 0) continue;
    for (const KeyShare& heavy : arrivals.keys.heavy) rates[heavy.key] += heavy.share * arrivals.rate;
  }
  for (const auto& [key, rate] : rates) {
    all.keys.heavy.push_back({key, rate / all.rate});
    all.keys.rest -= rate / all.rate;
  }
  std::ranges::stable_sort(all.keys.heavy, std::greater(), &KeyShare::share);
  return all;
}

std::vector<double> placed_loads(const Workload& workload, const Deployment& deployment) {
  const Plan placed = placed_stages(workload, deployment);
  std::vector<std::vector<double>> rates;
  std::vector<double> loads;
  for (size_t i = 0; i < workload.stages.size(); ++i) {
    const Stage& stage = workload.stages[i];
    const StageLoads stage_loads(workload, deployment, i);
    const auto [executors, tasks] = deployment.sizes[i];
    std::vector<double> own(tasks, stage.rate / static_cast<double>(tasks));
    for (size_t input = 0; input < stage.inputs.size(); ++input) {
      const size_t flow = stage.inputs[input];
      const size_t from = workload.flows[flow].from;
      add_to(own, deployment.routes[flow].grouping == GroupingType::LocalOrShuffle
                      ? local_rates(placed.components[from], rates[from], placed.components[i],
                                    stage_loads.task_rates(input, 1).front())
                      : stage_loads.task_rates(input, tasks));
    }
    loads.push_back(stage_loads.busiest(own, executors));
    rates.push_back(std::move(own));
  }
  return loads;
}

}  // namespace storm
