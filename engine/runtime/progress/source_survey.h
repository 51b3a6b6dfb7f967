#pragma once

#include <optional>

#include "engine/runtime/progress/frontier.h"
#include "engine/runtime/progress/resumption.h"

namespace storm {

/// How far the splits of a bolt's timing sources are.
struct SourceSurvey {
  struct Split {
    int64_t time;
    size_t source = 0;
    size_t split = 0;
    /// Of the record that moved its time there.
    uint64_t position = 0;
  };

  /// Of those that windows wait for, if any. The others have ended or are idle.
  std::optional<Split> slowest;
  /// The time that would count without that one.
  int64_t without_slowest = kAfterAllTime;
  Split fastest{kBeforeAllTime};
  /// The greatest time that may be a stray.
  int64_t unconfirmed = kBeforeAllTime;
  bool any_idle = false;
};

/// Whether the next run goes on with the bolt's splits, so that those which have ended still count. Beside a
/// source that may never end, that would stall the windows.
bool waits_for_ended_splits(const Component& bolt, const Resumption& resumption);

SourceSurvey survey_sources(const Component& bolt, Frontier& frontier, std::span<const Round> rounds,
                            const Resumption& resumption);

}  // namespace storm
