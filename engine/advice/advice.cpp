#include "engine/advice/advice.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/advice/changes.h"
#include "engine/advice/findings.h"
#include "engine/advice/phrases.h"
#include "engine/advice/verification.h"
#include "engine/base/text.h"
#include "engine/topology/written_names.h"

namespace storm {
namespace {

constexpr size_t kLeastTuples = 20;
/// In less, a real run mostly measures its own start.
constexpr Duration kLeastTime = std::chrono::milliseconds(200);
/// A load that no simulation is needed to condemn, and whose time its clock might not hold.
constexpr double kHopeless = 1000;
/// A rate this many times that of the arrivals has some to spare for a backlog.
constexpr double kSpare = 1.05;

std::optional<std::string> why_unjudged(const Workload& workload, const RunStats& stats, bool simulated) {
  size_t tuples = 0;
  for (const Stage& stage : workload.stages)
    tuples += stage.inputs.empty() ? static_cast<size_t>(stage.tuples) : 0;
  if (tuples < kLeastTuples || (!simulated && stats.elapsed < kLeastTime)) {
    return fmt::format(
        "The run is too short to judge: {} in {}. Give it at least {} tuples and, unless it is "
        "simulated, {} of work.",
        count_of(tuples, "tuple"), time_span(to_seconds(stats.elapsed)), kLeastTuples,
        time_span(to_seconds(kLeastTime)));
  }
  if (std::ranges::all_of(workload.stages, [](const Stage& stage) { return stage.cost == 0; }))
    return "No component has a cost, so a simulation has nothing to judge. Give them one, or measure a real "
           "run.";
  return std::nullopt;
}

std::string describe_backlog(const Workload& workload) {
  const Offer& offer = workload.offer;
  std::string text =
      fmt::format(" This run reached {} tuples/s while {} a second arrived, and left a backlog of {}",
                  amount(offer.reached), amount(offer.arriving), amount(offer.backlog));
  if (workload.target < kSpare * offer.arriving) return text + ".";
  return text + fmt::format(", which the target clears in {}.",
                            time_span(offer.backlog / (workload.target - offer.arriving)));
}

std::string describe_goal(const Workload& workload, const Goal& goal) {
  const bool is_behind = workload.schedule.empty() && workload.offer.backlog > 0;
  const char* source = ", the generators' peak";
  if (workload.schedule.empty()) {
    source = workload.peak > workload.offer.reached ? ", which is the load that waits"
                                                    : ", which is what this run reached";
  }
  return fmt::format("The target is {} tuples/s{}, with no executor loaded above {:g}.{}",
                     amount(workload.target), goal.rate ? "" : source, goal.utilization,
                     is_behind ? describe_backlog(workload) : "");
}

std::string describe_burst(const Workload& workload, const Deployment& deployment, size_t stage, Duration now,
                           Duration then) {
  // Loads are in proportion to the rate, and just below 1 the peak is no longer full.
  const std::optional<size_t> turning =
      fewest_executors(StageLoads(workload, deployment, stage), (1 - 1e-6) * workload.target / workload.peak);
  std::string text =
      fmt::format("Under the generators' phases {} is saturated for {} now, and for {} as advised.",
                  workload.stages[stage].name(), time_span(to_seconds(now)), time_span(to_seconds(then)));
  if (!turning) return text + " No size lowers its peak.";
  if (*turning <= workload.stages[stage].component->executors.size()) return text;
  return text + fmt::format(" Its peak starts to fall at {}; fewer only shorten it.",
                            count_of(*turning, "executor"));
}

/// Adds to a stage's last finding, or gives it a paragraph of its own.
std::vector<std::string> add_bursts(const Workload& workload, const Deployment& deployment,
                                    const RunStats& stats, const std::vector<Duration>& saturated,
                                    std::vector<Finding>& findings) {
  std::vector<std::string> paragraphs;
  for (size_t stage = 0; stage < saturated.size(); ++stage) {
    const ComponentStats& measured = stats.components[stage];
    if (measured.saturated == Duration() && saturated[stage] == Duration()) continue;
    std::string text = describe_burst(workload, deployment, stage, measured.saturated, saturated[stage]);
    const auto finding =
        std::ranges::find(findings, workload.stages[stage].def->id.as_written(), &Finding::component);
    if (finding == findings.end()) {
      paragraphs.push_back(std::move(text));
    } else {
      finding->message += " " + text;
    }
  }
  return paragraphs;
}

std::string describe_verification(const Workload& workload, const Verification& verification) {
  const char* how = verification.replayed ? "Simulated on the same input"
                                          : "Simulated with stand-ins of the measured costs";
  if (verification.behind.empty()) {
    return fmt::format("{}, this holds {} tuples/s, at a peak capacity of {:.2f}.", how,
                       amount(workload.target), verification.peak_capacity);
  }
  const auto ids = collect(verification.behind, [&](size_t stage) { return workload.stages[stage].name(); });
  return fmt::format(
      "{}, this does not hold {} tuples/s: {} cannot keep up.{}", how, amount(workload.target), join(ids),
      verification.pending_limited ? " Raise topology.max.spout.pending, which holds it back." : "");
}

void name_keys_as_written(const WrittenNames& names, Workload& workload) {
  for (Flow& flow : workload.flows) {
    for (KeyShare& heavy : flow.keys.heavy) {
      for (KeyPart& part : heavy.key) names.restore(part.text);
    }
  }
}

}  // namespace

Advice Adviser::advise(const RunStats& stats, const RunConditions& conditions, const Goal& goal,
                       Node* document) const {
  Workload workload = measure(topology_, plan_, traffic_, stats, goal.rate);
  if (document != nullptr) name_keys_as_written(WrittenNames(*document), workload);
  if (const auto reason = why_unjudged(workload, stats, conditions.simulated))
    return {.paragraphs = {*reason}};

  const Proposal proposal = propose(workload, registry_, goal.utilization);
  const Deployment& deployment = proposal.deployment;
  Advice advice{.findings = find_limits(workload, proposal, goal.utilization),
                .paragraphs = {describe_goal(workload, goal)}};
  for (size_t i = 0; i < deployment.sizes.size(); ++i)
    advice.sizes.push_back(
        {workload.stages[i].def->id.as_written(), deployment.sizes[i].executors, deployment.sizes[i].tasks});

  std::vector<std::string> bursts;
  std::string verdict;
  if (std::ranges::max(placed_loads(workload, deployment)) > kHopeless) {
    advice.outcome = Advice::Outcome::TooLarge;
    verdict = fmt::format("No topology of this shape comes near {} tuples/s.", amount(workload.target));
  } else if (const std::optional<Verification> verification =
                 verify_deployment(workload, deployment, registry_, conditions)) {
    advice.outcome = verification->behind.empty() ? Advice::Outcome::Holds : Advice::Outcome::FallsShort;
    bursts = add_bursts(workload, deployment, stats, verification->saturated, advice.findings);
    verdict = describe_verification(workload, *verification);
  } else {
    advice.outcome = Advice::Outcome::TooLarge;
    verdict =
        "That is more tasks, or channels between them, than one topology may have, so it is not simulated.";
  }
  if (auto shortage = conditions.simulated ? std::nullopt : find_core_shortage(workload, conditions.cores))
    advice.findings.insert(advice.findings.begin(), std::move(*shortage));

  for (const Finding& finding : advice.findings) advice.paragraphs.push_back(finding.message);
  if (advice.findings.empty() && advice.outcome == Advice::Outcome::Holds)
    advice.paragraphs.emplace_back("Every component holds it as it is.");
  advice.paragraphs.insert(advice.paragraphs.end(), bursts.begin(), bursts.end());
  advice.paragraphs.push_back(describe_changes(workload, deployment));
  advice.paragraphs.push_back(std::move(verdict));
  if (document != nullptr) apply_deployment(workload, deployment, *document);
  return advice;
}

}  // namespace storm
