#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/api/source.h"
#include "engine/runtime/progress/message.h"

namespace storm {

/// Says which round a source is in, and how long its splits have been silent.
class RoundKeeper {
 public:
  /// See Component::idle_periods.
  RoundKeeper(const Source& source, std::span<const Duration> idle_periods)
      : source_(source), idle_periods_(idle_periods) {}

  /// `records` are those whose rows have all been sent. `idle`: it has nothing more to give for now.
  const Round& update(uint64_t records, bool idle, Instant now);
  /// When staying idle would change the round.
  std::optional<Instant> next_change() const;

 private:
  void note_silences(std::vector<Duration> silences);

  const Source& source_;
  std::span<const Duration> idle_periods_;
  Round round_;
  Instant heard_at_{};
};

}  // namespace storm
