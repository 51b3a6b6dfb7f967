#include "engine/runtime/progress/round_keeper.h"

#include <algorithm>
#include <utility>

namespace storm {

const Round& RoundKeeper::update(uint64_t records, bool idle, Instant now) {
  const bool gave_records = std::exchange(round_.records, records) != records;
  if (gave_records || !idle) heard_at_ = now;
  if (!source_.uses_splits()) {
    const bool stays_silent = !gave_records && round_.silences;
    note_silences({std::max(now - heard_at_, stays_silent ? round_.silences->front() : Duration())});
  } else if (records == source_.taken()) {
    note_silences(source_.silences());
  }
  return round_;
}

void RoundKeeper::note_silences(std::vector<Duration> silences) {
  for (Duration& silence : silences) {
    const auto longer = std::ranges::upper_bound(idle_periods_, silence);
    if (silence != Source::kForever)
      silence = longer == idle_periods_.begin() ? Duration() : *std::prev(longer);
  }
  if (round_.silences && *round_.silences == silences) return;
  round_.silences = std::make_shared<const std::vector<Duration>>(std::move(silences));
  ++round_.changes;
}

std::optional<Instant> RoundKeeper::next_change() const {
  if (source_.uses_splits() || !round_.silences) return std::nullopt;
  const auto period = std::ranges::upper_bound(idle_periods_, round_.silences->front());
  return period == idle_periods_.end() ? std::nullopt : std::optional(heard_at_ + *period);
}

}  // namespace storm
