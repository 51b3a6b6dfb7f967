#include "engine/runtime/progress/frontier.h"

#include <algorithm>

namespace storm {

size_t channels_of(const Plan& plan, const Edge& edge) {
  return edge.routing() == GroupingType::Forward ? 1 : plan.components[edge.from].tasks;
}

uint32_t channel_of(const Plan& plan, size_t edge, size_t sender_task) {
  size_t channel = sender_task % channels_of(plan, plan.edges[edge]);
  for (const size_t earlier : plan.components[plan.edges[edge].to].all_inputs()) {
    if (earlier == edge) break;
    channel += channels_of(plan, plan.edges[earlier]);
  }
  return static_cast<uint32_t>(channel);
}

size_t watched_index(const Component& component, size_t source) {
  const std::vector<size_t>& watched = component.watched_sources;
  return static_cast<size_t>(std::ranges::lower_bound(watched, source) - watched.begin());
}

Frontier::Frontier(const Plan& plan, const Component& receiver)
    : awaited_(receiver.as_bolt.awaited.inputs), split_times_(receiver.watched_sources.size()) {
  for (const size_t input : receiver.all_inputs()) {
    const Edge& edge = plan.edges[input];
    const std::vector<size_t>& theirs = plan.components[edge.from].watched_sources;
    Inlet inlet{.input = edge.input,
                .first_channel = open_channels_,
                .channels = channels_of(plan, edge),
                .stamped = edge.stamped && !edge.signals,
                .combined = plan.is_combined(edge)};
    for (size_t i = 0; i < theirs.size(); ++i) {
      if (std::ranges::binary_search(receiver.watched_sources, theirs[i]))
        inlet.sources.emplace_back(i, watched_index(receiver, theirs[i]));
    }

    open_channels_ += inlet.channels;
    open_by_input_.resize(std::max(open_by_input_.size(), edge.input + 1));
    open_by_input_[edge.input] += inlet.channels;
    inlets_.push_back(std::move(inlet));
  }
  latest_.resize(open_channels_);
  fresh_channels_ = open_channels_;
}

bool Frontier::note(const Message& message) {
  std::shared_ptr<const Marker>& latest = latest_[message.channel];
  if (latest && latest->end) return false;
  const Inlet& inlet =
      *std::prev(std::ranges::upper_bound(inlets_, message.channel, {}, &Inlet::first_channel));
  if (!message.marker->watermarks.empty()) note_watermarks(inlet, *message.marker);
  note_barrier(*message.marker, latest.get());
  if (!(latest && latest->exhausted) && (message.marker->exhausted || message.marker->end)) --fresh_channels_;
  latest = message.marker;
  if (!latest->end) return false;
  --open_channels_;
  return --open_by_input_[inlet.input] == 0;
}

void Frontier::note_barrier(const Marker& marker, const Marker* before) {
  if (marker.barrier > barrier_) {
    barrier_ = marker.barrier;
    channels_at_barrier_ = 0;
  }
  if (before != nullptr && before->barrier == barrier_) --channels_at_barrier_;
  if (!marker.end && marker.barrier == barrier_) ++channels_at_barrier_;
}

void Frontier::note_watermarks(const Inlet& inlet, const Marker& marker) {
  for (const auto& [theirs, own] : inlet.sources) {
    const std::vector<SplitWatermark>& watermarks = marker.watermarks[theirs];
    std::vector<SplitTime>& splits = split_times_[own];
    splits.resize(std::max(splits.size(), watermarks.size()));
    for (size_t split = 0; split < watermarks.size(); ++split) {
      auto& [settled, ahead] = splits[split];
      settled.unconfirmed = watermarks[split].unconfirmed;
      if (watermarks[split].time > (ahead.empty() ? settled : ahead.back()).time)
        ahead.push_back(watermarks[split]);
    }
  }
}

std::vector<Round> Frontier::rounds() const {
  std::vector<Round> least(split_times_.size(), kLastRound);
  for (const Inlet& inlet : inlets_) {
    for (size_t channel = 0; !inlet.sources.empty() && channel < inlet.channels; ++channel) {
      const Marker* marker = latest_[inlet.first_channel + channel].get();
      if (marker != nullptr && marker->end) continue;
      for (const auto& [theirs, own] : inlet.sources) {
        if (marker == nullptr) {
          least[own] = {};
        } else if (marker->rounds[theirs] < least[own]) {
          least[own] = marker->rounds[theirs];
        }
      }
    }
  }

  return least;
}

Horizon Frontier::horizon(bool combined_only) const {
  if (awaits_input()) return Horizon::before_all_time();
  Horizon least;
  for (const Inlet& inlet : inlets_) {
    if (!inlet.stamped || (combined_only && !inlet.combined)) continue;
    for (const auto& marker : std::span(latest_).subspan(inlet.first_channel, inlet.channels)) {
      if (!marker) return Horizon::before_all_time();
      if (!marker->end) least = least.lesser(marker->horizon);
    }
  }
  return least;
}

bool Frontier::awaits_input() const {
  return std::ranges::any_of(awaited_, [&](size_t input) { return open_by_input_[input] > 0; });
}

Horizon Frontier::horizon_even_if_ended() const {
  Horizon least;
  for (const Inlet& inlet : inlets_) {
    if (!inlet.stamped) continue;
    for (const auto& marker : std::span(latest_).subspan(inlet.first_channel, inlet.channels))
      least = least.lesser(marker ? marker->horizon : Horizon::before_all_time());
  }
  return least;
}

int64_t Frontier::furthest_closed() const {
  int64_t furthest = kBeforeAllTime;
  for (const std::shared_ptr<const Marker>& marker : latest_) {
    if (marker) furthest = std::max(furthest, marker->end ? kAfterAllTime : marker->horizon.closed);
  }
  return furthest;
}

const SplitWatermark& Frontier::watermark_of(size_t source, size_t split, const Round& round) {
  static const SplitWatermark kNone;
  if (split >= splits_of(source)) return kNone;
  auto& [settled, ahead] = split_times_[source][split];
  auto next = ahead.begin();
  for (; next != ahead.end() && next->position <= round.records; ++next)
    settled = {next->time, next->position, settled.unconfirmed};
  ahead.erase(ahead.begin(), next);
  return settled;
}

}  // namespace storm
