#pragma once

#include <vector>

#include "engine/plan/plan.h"
#include "engine/runtime/message.h"

namespace storm {

/// The channel on which the edge's receiver hears from one of the sender's tasks.
uint32_t channel_of(const Plan& plan, size_t edge, size_t sender_task);

/// What all the channels into one task have delivered.
class Frontier {
 public:
  Frontier(const Plan& plan, const Component& receiver);

  void note(uint32_t channel, std::shared_ptr<const Marker> marker);

  bool ended() const { return open_channels_ == 0; }
  /// For each of the receiver's watched sources, the least round of the channels that carry it.
  std::vector<Round> rounds() const;

 private:
  struct Inlet {
    size_t channels;
    /// Where each of the sender's watched sources is among the receiver's.
    std::vector<size_t> sources;
  };

  size_t sources_;
  std::vector<Inlet> inlets_;
  /// By channel; null until the first.
  std::vector<std::shared_ptr<const Marker>> latest_;
  size_t open_channels_ = 0;
};

}  // namespace storm
