#include "engine/runtime/frontier.h"

#include <algorithm>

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

Frontier::Frontier(const Plan& plan, const Component& receiver) : sources_(receiver.watched_sources.size()) {
  const std::vector<size_t>& watched = receiver.watched_sources;
  for (const size_t input : receiver.inputs) {
    const Edge& edge = plan.edges[input];
    Inlet& inlet = inlets_.emplace_back(Inlet{channels_of(plan, edge)});
    for (const size_t source : plan.components[edge.from].watched_sources) {
      inlet.sources.push_back(
          static_cast<size_t>(std::ranges::lower_bound(watched, source) - watched.begin()));
    }
    open_channels_ += inlet.channels;
  }
  latest_.resize(open_channels_);
}

void Frontier::note(uint32_t channel, std::shared_ptr<const Marker> marker) {
  if (latest_[channel] && latest_[channel]->end) return;
  if (marker->end) --open_channels_;
  latest_[channel] = std::move(marker);
}

std::vector<Round> Frontier::rounds() const {
  std::vector<Round> least(sources_, kLastRound);
  if (least.empty()) return least;
  auto latest = latest_.begin();
  for (const Inlet& inlet : inlets_) {
    for (size_t channel = 0; channel < inlet.channels; ++channel) {
      const Marker* marker = (latest++)->get();
      if (marker != nullptr && marker->end) continue;
      for (size_t i = 0; i < inlet.sources.size(); ++i) {
        Round& round = least[inlet.sources[i]];
        round = std::min(round, marker != nullptr ? marker->rounds[i] : Round());
      }
    }
  }
  return least;
}

}  // namespace storm
