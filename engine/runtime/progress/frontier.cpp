#include "engine/runtime/progress/frontier.h"

#include <algorithm>

#include "engine/api/saved_time.h"

namespace storm {
namespace {

size_t channels_of(const Plan& plan, const Edge& edge) {
  return edge.grouping.type == GroupingType::Forward ? 1 : plan.components[edge.from].tasks;
}

}  // namespace

uint32_t channel_of(const Plan& plan, size_t edge, size_t sender_task) {
  size_t channel = sender_task % channels_of(plan, plan.edges[edge]);
  for (const size_t earlier : plan.components[plan.edges[edge].to].inputs) {
    if (earlier == edge) break;
    channel += channels_of(plan, plan.edges[earlier]);
  }
  return static_cast<uint32_t>(channel);
}

Frontier::Frontier(const Plan& plan, const Component& receiver)
    : awaited_(receiver.as_bolt.awaited.inputs), split_times_(receiver.watched_sources.size()) {
  const std::vector<size_t>& watched = receiver.watched_sources;
  for (const size_t input : receiver.inputs) {
    const Edge& edge = plan.edges[input];
    const Component& sender = plan.components[edge.from];
    Inlet inlet{.input = edge.input,
                .first_channel = open_channels_,
                .channels = channels_of(plan, edge),
                .windowed = plan.stream_of(edge).schema.windowed && !edge.signals,
                .combined = sender.combines_for.has_value()};
    for (const size_t source : sender.watched_sources) {
      inlet.sources.push_back(
          static_cast<size_t>(std::ranges::lower_bound(watched, source) - watched.begin()));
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
  note_times(inlet, message.marker->times, latest.get());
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

void Frontier::note_times(const Inlet& inlet, const EventTimes& times, const Marker* before) {
  for (size_t i = 0; i < times.watermarks.size(); ++i) {
    const std::vector<SplitWatermark>& watermarks = times.watermarks[i];
    std::span<const SplitWatermark> known;
    if (before != nullptr && i < before->times.watermarks.size()) known = before->times.watermarks[i];
    std::vector<SplitTime>& splits = split_times_[inlet.sources[i]];
    splits.resize(std::max(splits.size(), watermarks.size()));
    for (size_t split = 0; split < watermarks.size(); ++split) {
      const bool repeated = split < known.size() && known[split] == watermarks[split];
      if (!repeated && watermarks[split].time > splits[split].settled)
        splits[split].ahead.push_back(watermarks[split]);
    }
  }
  times_.watermarks = times.watermarks;
  times_.earliest = std::min(times_.earliest, times.earliest);
  times_.latest = std::max(times_.latest, times.latest);
}

std::vector<Round> Frontier::rounds() const {
  std::vector<Round> least(split_times_.size(), kLastRound);
  for (const Inlet& inlet : inlets_) {
    for (size_t channel = 0; !inlet.sources.empty() && channel < inlet.channels; ++channel) {
      const Marker* marker = latest_[inlet.first_channel + channel].get();
      if (marker != nullptr && marker->end) continue;
      for (size_t i = 0; i < inlet.sources.size(); ++i) {
        Round& round = least[inlet.sources[i]];
        if (marker == nullptr) {
          round = {};
        } else if (marker->rounds[i] < round) {
          round = marker->rounds[i];
        }
      }
    }
  }
  return least;
}

int64_t Frontier::closed(bool combined_only) const {
  if (awaits_input()) return kBeforeAllTime;
  int64_t least = kAfterAllTime;
  for (const Inlet& inlet : inlets_) {
    if (!inlet.windowed || (combined_only && !inlet.combined)) continue;
    for (const auto& marker : std::span(latest_).subspan(inlet.first_channel, inlet.channels)) {
      if (!marker) return kBeforeAllTime;
      if (!marker->end) least = std::min(least, marker->closed);
    }
  }
  return least;
}

bool Frontier::awaits_input() const {
  return std::ranges::any_of(awaited_, [&](size_t input) { return open_by_input_[input] > 0; });
}

int64_t Frontier::closed_even_if_ended() const {
  int64_t least = kAfterAllTime;
  for (const Inlet& inlet : inlets_) {
    if (!inlet.windowed) continue;
    for (const auto& marker : std::span(latest_).subspan(inlet.first_channel, inlet.channels))
      least = std::min(least, marker ? marker->closed : kBeforeAllTime);
  }
  return least;
}

int64_t Frontier::furthest_closed() const {
  int64_t furthest = kBeforeAllTime;
  for (const std::shared_ptr<const Marker>& marker : latest_) {
    if (marker) furthest = std::max(furthest, marker->end ? kAfterAllTime : marker->closed);
  }
  return furthest;
}

void Frontier::save(ByteWriter& state) const {
  state.put_int(times_.earliest);
  state.put_int(times_.latest);
}

void Frontier::restore(ByteReader& state) {
  times_.earliest = saved_time(state);
  times_.latest = saved_time(state);
}

int64_t Frontier::time_of(size_t source, size_t split, const Round& round) {
  if (split >= splits_of(source)) return kBeforeAllTime;
  SplitTime& time = split_times_[source][split];
  for (const SplitWatermark& watermark : time.ahead) {
    if (watermark.position <= round.records) time.settled = std::max(time.settled, watermark.time);
  }
  std::erase_if(time.ahead, [&](const SplitWatermark& watermark) { return watermark.time <= time.settled; });
  return time.settled;
}

}  // namespace storm
