#include "engine/runtime/schedule/pacing.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/runtime/progress/frontier.h"

namespace storm {
namespace {

/// A component has this much queue for each of its tasks that can run at once. More would only hold memory,
/// and let its tasks drift apart in event time.
constexpr size_t kQueueBytes = 512 * kKiB;
constexpr size_t kLeastQueueBytes = 16 * kKiB;

/// The work that a queue holds for its own task. The queues on the way to a bolt hold as much for it, between
/// them.
constexpr double kQueueSeconds = 0.4;
/// A queue's time is shared by this many batches.
constexpr double kBatchesPerQueue = 4;

/// Until it is measured, a bolt that may be slow is taken to be, and every bolt to emit many tuples for one.
constexpr double kGuessedSeconds = 0.1;
constexpr double kGuessedFanout = 64;
/// The second guess halves with so many tuples. It must outlast a preamble for which a bolt emits nothing,
/// but not linger before a bolt that gets nothing until the input ends.
constexpr double kGuessHalfLife = 512;
/// While it lasts, a batch may be one tuple, and each batch sends a marker down every channel that carries
/// rounds. So it also halves with this many markers.
constexpr double kMarkersPerHalfLife = 50'000;

/// A bolt that drops most tuples may come to pass them all. In case it does, its queue is as short as it
/// would then be, but no shorter than this, which would slow the dropping.
constexpr double kLeastWaryQueue = 800;

/// The sums cover about this much of each task's past, whichever is less.
constexpr double kRememberedSeconds = 1;
constexpr double kRememberedTuples = 1 << 17;
/// The bounds are reviewed once a bolt's executors have each worked this long, or its tuples have doubled.
constexpr double kReviewSeconds = 0.01;

size_t tuples_within(double seconds, double seconds_each) {
  constexpr double kUnbounded = 1 << 30;
  if (seconds >= kUnbounded * seconds_each) return SIZE_MAX;
  return std::max<size_t>(1, static_cast<size_t>(seconds / seconds_each));
}

double guess_half_life(const Plan& plan) {
  size_t channels = 1;
  for (const Edge& edge : plan.edges) {
    const Component& receiver = plan.components[edge.to];
    if (!receiver.watched_sources.empty()) channels += channels_of(plan, edge) * receiver.tasks;
  }
  return std::clamp(kMarkersPerHalfLife / static_cast<double>(channels), 1.0, kGuessHalfLife);
}

bool sets_queue_size(const Config& config) {
  const Node* size = config.written.find("topology.executor.receive.buffer.size");
  return size != nullptr && !size->is_null();
}

}  // namespace

Pacing::Pacing(const Plan& plan, bool measures, size_t threads)
    : plan_(plan),
      bounds_(measures && !sets_queue_size(plan.config)),
      guess_half_life_(guess_half_life(plan)) {
  std::vector<size_t> depths(plan.components.size());
  for (const Component& component : plan.components) {
    size_t& depth = depths[paces_.size()];
    for (const size_t input : component.inputs) depth = std::max(depth, depths[plan.edges[input].from] + 1);
    depth_ = std::max(depth_, depth);

    const Timing timing = component.traits().timing;
    const bool may_be_slow =
        timing == Timing::Unknown || timing == Timing::External || component.cost > Duration();
    Pace& pace = paces_.emplace_back();
    pace.tuples = static_cast<double>(component.tasks);
    pace.guessed_tuples = kGuessedFanout * pace.tuples;
    pace.queue_bytes =
        bounds_ ? std::clamp(kQueueBytes * threads / component.tasks, kLeastQueueBytes, kQueueBytes)
                : kQueueBytes;
    pace.seconds_by_task.assign(component.tasks, may_be_slow ? kGuessedSeconds : 0);
    pace.batch_rows.assign(component.streams().size(), SIZE_MAX);
    for (const size_t output : component.outputs) {
      const size_t receiver = plan.edges[output].to;
      if (std::ranges::count(pace.receivers, receiver, &Receiver::component) == 0)
        pace.receivers.push_back({receiver, 0, component.passes_origins() && plan.edges[output].stream == 0});
    }
  }
}

void Pacing::place(const Plan& placed) {
  for (size_t index = 0; index < paces_.size(); ++index)
    paces_[index].executors = placed.components[index].executors.size();
  if (bounds_) review();
}

void Pacing::learn(size_t component, double drain_seconds) {
  constexpr double kNotableChange = 1.1;
  Pace& pace = paces_[component];
  const auto [least, most] = std::minmax(pace.drain_seconds, drain_seconds);
  if (!bounds_ || most <= least * kNotableChange) return;
  pace.is_learnt = true;
  pace.drain_seconds = drain_seconds;
  review();
}

void Pacing::count_sent(size_t component, size_t receiver, size_t tuples) {
  std::ranges::find(paces_[component].receivers, receiver, &Receiver::component)->tuples +=
      static_cast<double>(tuples * paces_[component].weight);
}

void Pacing::count_work(size_t component, size_t task, Duration time, uint64_t tuples) {
  if (!bounds_) return;
  Pace& pace = paces_[component];
  tuples *= pace.weight;
  for (double& seconds : std::span(pace.seconds_by_task).subspan(pace.weight > 1 ? 0 : task, pace.weight))
    seconds += to_seconds(time);
  pace.tuples += static_cast<double>(tuples);
  pace.guessed_tuples *= std::exp2(-static_cast<double>(tuples) / guess_half_life_);
  pace.seconds_to_review -= to_seconds(time) * static_cast<double>(pace.weight);
  pace.tuples_to_review -= static_cast<double>(tuples);
  if (pace.seconds_to_review <= 0 || pace.tuples_to_review <= 0) review();
}

void Pacing::Pace::fade() {
  const auto tasks = static_cast<double>(seconds_by_task.size());
  const double excess =
      std::max(std::ranges::max(seconds_by_task) / kRememberedSeconds, tuples / tasks / kRememberedTuples);
  // However slow they are, one tuple is remembered.
  const double divisor = std::min(excess, tuples);
  if (divisor <= 1) return;
  tuples /= divisor;
  for (double& seconds : seconds_by_task) seconds /= divisor;
  guessed_tuples /= divisor;
  for (Receiver& receiver : receivers) receiver.tuples /= divisor;
}

/// From the sinks upwards.
void Pacing::review() {
  const double batch_seconds = kQueueSeconds / static_cast<double>(depth_) / kBatchesPerQueue;
  for (size_t index = paces_.size(); index-- > 0;) {
    const Component& component = plan_.components[index];
    Pace& pace = paces_[index];
    if (!component.is_spout() && !pace.is_learnt) review_bolt(pace);
    std::ranges::fill(pace.batch_rows, SIZE_MAX);
    for (const size_t output : component.outputs) {
      const Edge& edge = plan_.edges[output];
      const size_t copies = edge.grouping.type == GroupingType::All ? plan_.components[edge.to].tasks : 1;
      const double seconds = paces_[edge.to].drain_seconds * static_cast<double>(copies * component.tasks);
      size_t& rows = pace.batch_rows[edge.stream];
      rows = std::min(rows, tuples_within(batch_seconds, seconds));
    }
  }
}

void Pacing::review_bolt(Pace& pace) {
  pace.fade();
  const auto tasks = static_cast<double>(pace.seconds_by_task.size());
  const auto executors = static_cast<double>(pace.executors);
  const double all_seconds = std::accumulate(pace.seconds_by_task.begin(), pace.seconds_by_task.end(), 0.0);
  const double busiest = std::max(all_seconds / executors, std::ranges::max(pace.seconds_by_task));
  double behind = 0;
  const double most_wary_seconds = kQueueSeconds / static_cast<double>(depth_) / kLeastWaryQueue / tasks;
  for (const Receiver& receiver : pace.receivers) {
    const double each = paces_[receiver.component].drain_seconds;
    const double if_all_passed = receiver.may_get_all ? pace.tuples * std::min(each, most_wary_seconds) : 0;
    const double as_guessed = pace.guessed_tuples * std::min(each, kGuessedSeconds);
    behind = std::max({behind, receiver.tuples * each + as_guessed, if_all_passed});
  }

  pace.drain_seconds = std::max(busiest, behind) / pace.tuples;
  pace.queue_tuples =
      std::min(tuples_within(kQueueSeconds, all_seconds / pace.tuples * tasks / executors),
               tuples_within(kQueueSeconds / static_cast<double>(depth_), behind / pace.tuples * tasks));
  pace.tuples_to_review = pace.tuples;
  pace.seconds_to_review = kReviewSeconds * executors;
}

}  // namespace storm
