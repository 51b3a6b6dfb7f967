#include "engine/advice/workload.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "engine/base/text.h"

namespace storm {
namespace {

/// An old backlog may be of any size, and is to be cleared at no more than this many times the rate reached.
constexpr double kMostCatchUp = 10;

/// A part of a spout's schedule, in seconds from the start of the run.
struct Phase {
  double end;
  double rate;
};

const ComponentDef& def_of(const Topology& topology, const Component& component) {
  return *std::ranges::find(topology.components, component.id,
                            [](const ComponentDef& def) { return def.id.text; });
}

/// None unless it has a schedule; then the first is its wait to start.
std::vector<Phase> phases_of(const Workload& workload, const Component& spout) {
  if (spout.as_spout.schedule.empty()) return {};
  std::vector<Phase> phases = {{to_seconds(spout.start_delay), 0}};
  if (spout.start_after) {
    const std::vector<Phase> before = phases_of(workload, workload.plan->components[*spout.start_after]);
    if (!before.empty()) phases.front().end = before.back().end;
  }
  for (const Pace& pace : spout.as_spout.schedule)
    phases.push_back({phases.back().end + to_seconds(pace.length), pace.rate});
  return phases;
}

void add_stages(Workload& workload, const RunStats& stats) {
  for (const Component& component : workload.plan->components) {
    if (component.hidden) continue;
    const TaskStats total = stats.components[workload.stages.size()].total();
    const auto tuples = static_cast<double>(component.is_spout() ? total.emitted : total.executed);
    workload.stages.push_back(
        {.component = &component,
         .def = &def_of(*workload.topology, component),
         .cost = ratio(to_seconds(total.busy), tuples),
         .tuples = component.is_spout() ? tuples : 0,
         .uses_core = !component.traits().is_external() && component.traits().timing != Timing::Waits,
         .has_children = total.busy_elsewhere > Duration()});
  }
}

void add_flows(Workload& workload, const Traffic& traffic) {
  const Plan& plan = *workload.plan;
  std::map<const Component*, size_t> stage_of;
  for (size_t i = 0; i < workload.stages.size(); ++i) stage_of[workload.stages[i].component] = i;
  std::map<std::string, std::vector<size_t>> defs_into;
  for (size_t i = 0; i < workload.topology->streams.size(); ++i)
    defs_into[workload.topology->streams[i].to.text].push_back(i);

  for (const Traffic::Stream& stream : traffic.streams()) {
    const Edge& edge = *stream.edge;
    const Component& receiver = plan.components[edge.to];
    const bool copied = edge.grouping.type == GroupingType::All && !plan.components[edge.from].combines_for;
    Flow flow{.from = stage_of[&plan.sender_of(edge)],
              .to = stage_of[&receiver],
              .def = defs_into[receiver.id][edge.input],
              .edge = &edge,
              .tuples = static_cast<double>(stream.sent) / static_cast<double>(copied ? receiver.tasks : 1),
              .key_width = stream.key_width,
              .keys = stream.keys ? stream.keys->shares() : KeyShares()};
    const double delivered = std::accumulate(stream.by_task.begin(), stream.by_task.end(), 0.0);
    for (const uint64_t tuples : stream.by_task)
      flow.task_shares.push_back(ratio(static_cast<double>(tuples), delivered));
    workload.stages[flow.to].tuples += flow.tuples;
    workload.stages[flow.to].inputs.push_back(workload.flows.size());
    workload.flows.push_back(std::move(flow));
  }
}

/// By stage: the tuples a second that would have left nothing waiting for a spout with a backlog outside, or
/// 0.
std::vector<double> offered_rates(Workload& workload, const RunStats& stats) {
  std::vector<double> rates(workload.stages.size());
  for (size_t i = 0; i < rates.size(); ++i) {
    const Stage& stage = workload.stages[i];
    const std::optional<Arrears>& arrears = stats.components[i].arrears;
    if (!arrears || !stage.component->traits().is_external() || stats.components[i].peak_backlog == 0)
      continue;
    const double seconds = to_seconds(arrears->stopped);
    const auto backlog = static_cast<double>(arrears->last);
    const double due = stage.tuples + backlog;
    const double arriving = ratio(std::max(0.0, due - static_cast<double>(arrears->first)), seconds);
    rates[i] = std::min(ratio(due, seconds), arriving + kMostCatchUp * ratio(stage.tuples, seconds));
    workload.offer.arriving += arriving;
    workload.offer.backlog += backlog;
  }
  return rates;
}

/// A spout without phases is taken to spread its tuples over those of the others.
void add_schedule(Workload& workload, const std::vector<double>& offered) {
  std::vector<std::vector<Phase>> phases;
  std::set<double> ends;
  for (const Stage& stage : workload.stages) {
    phases.push_back(phases_of(workload, *stage.component));
    double due = 0;
    double start = 0;
    for (const Phase& phase : phases.back()) {
      due += phase.rate * (phase.end - std::exchange(start, phase.end));
      if (phase.end > 0) ends.insert(phase.end);
    }
    if (stage.tuples + static_cast<double>(phases.back().size()) < due) workload.complete = false;
  }
  double start = 0;
  for (const double end : ends) {
    Moment& moment = workload.schedule.emplace_back(Moment{end - std::exchange(start, end)});
    double paced = 0;
    for (size_t i = 0; i < phases.size(); ++i) {
      const Stage& stage = workload.stages[i];
      const auto phase = std::ranges::lower_bound(phases[i], end, {}, &Phase::end);
      const double rate = phase == phases[i].end() ? 0 : phase->rate;
      paced += rate;
      const bool unpaced = stage.component->is_spout() && phases[i].empty();
      moment.rates.push_back(unpaced ? std::max(offered[i], stage.tuples / *ends.rbegin()) : rate);
    }
    workload.peak = std::max(workload.peak, paced);
  }
  if (workload.peak == 0) workload.schedule.clear();
}

/// Raises each rate to what it is while the spouts have these, if every stage emits in proportion.
void raise_rates(Workload& workload, std::vector<double> rates, double scale) {
  for (size_t i = 0; i < rates.size(); ++i)
    workload.stages[i].rate = std::max(workload.stages[i].rate, rates[i] *= scale);
  for (Flow& flow : workload.flows) {
    const double rate = rates[flow.from] * ratio(flow.tuples, workload.stages[flow.from].tuples);
    rates[flow.to] += rate;
    flow.rate = std::max(flow.rate, rate);
  }
}

}  // namespace

std::string Stage::name() const {
  return quote(def->id.as_written());
}

double Workload::schedule_seconds() const {
  double seconds = 0;
  for (const Moment& moment : schedule) seconds += moment.seconds;
  return seconds;
}

Workload measure(const Topology& topology, const Plan& plan, const Traffic& traffic, const RunStats& stats,
                 std::optional<double> rate) {
  Workload workload{&topology, &plan};
  add_stages(workload, stats);
  add_flows(workload, traffic);
  std::vector<double> rates = offered_rates(workload, stats);
  add_schedule(workload, rates);
  if (workload.schedule.empty()) {
    for (size_t i = 0; i < rates.size(); ++i) {
      const Stage& stage = workload.stages[i];
      const double reached = stage.inputs.empty() ? ratio(stage.tuples, to_seconds(stats.elapsed)) : 0;
      workload.offer.reached += reached;
      workload.peak += rates[i] = std::max(rates[i], reached);
    }
    workload.target = rate.value_or(workload.peak);
    raise_rates(workload, rates, ratio(workload.target, workload.peak));
    return workload;
  }
  workload.target = rate.value_or(workload.peak);
  for (const Moment& moment : workload.schedule)
    raise_rates(workload, moment.rates, workload.target / workload.peak);
  return workload;
}

}  // namespace storm
