#pragma once

#include <algorithm>

#include "engine/api/window.h"

namespace storm {

/// The time of one split of a source: the greatest among its records so far, strays aside.
///
/// A time that is more than `leap` ahead moves it only if the next is as far ahead, and then to the lesser
/// of the two. The first is judged against the second.
struct SourceTime {
  /// A record's time, and its position. That is 0 if an earlier run has had it.
  struct Sighting {
    int64_t time = kBeforeAllTime;
    uint64_t position = 0;
  };

  Sighting confirmed;
  Sighting unconfirmed;

  /// Before a record is judged by `confirmed`.
  void expect(Sighting record, int64_t leap) {
    if (confirmed.time != kBeforeAllTime || unconfirmed.time == kBeforeAllTime) return;
    confirmed = unconfirmed.time - leap > record.time ? record : unconfirmed;
    unconfirmed = {};
  }

  /// After it has been.
  void take(Sighting record, int64_t leap) {
    const auto leaps = [&] {
      return confirmed.time == kBeforeAllTime || record.time - leap > confirmed.time;
    };
    if (!leaps()) {
      if (record.time > confirmed.time) confirmed = record;
    } else if (unconfirmed.time != kBeforeAllTime) {
      confirmed = record.time <= unconfirmed.time ? record : unconfirmed;
    }
    unconfirmed = leaps() ? record : Sighting();
  }
};

}  // namespace storm
