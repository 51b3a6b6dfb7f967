#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "engine/plan/plan.h"

namespace storm {

/// The bolts with windows of their own that tuples of a component can reach, each after those before it.
std::vector<size_t> windowed_bolts_behind(const Plan& plan, size_t component);

/// What bolts must know of the spouts that the next run will go on with, though no checkpoint holds their
/// windows: see WindowKeeper. The end of such a spout does not say that no older rows are to come.
class Resumption {
 public:
  enum class Stop : uint8_t {
    None,
    /// The open windows have all the rows that they ever had, so they may be written once more.
    CaughtUp,
    Behind,
  };

  explicit Resumption(const Plan& plan)
      : plan_(plan), sources_(plan.sources), stops_(plan.components.size()) {}

  /// Before the source gives a row.
  void add(size_t source, std::optional<size_t> finite_splits) { sources_[source] = {true, finite_splits}; }
  /// The same for one whose windows a checkpoint does hold.
  void add_saved(size_t source, std::optional<size_t> finite_splits) {
    sources_[source] = {false, finite_splits};
  }
  bool has(size_t source) const { return sources_[source].resumed; }
  std::optional<size_t> finite_splits(size_t source) const { return sources_[source].finite_splits; }

  /// Before a task of the spout ends for having been stopped. Any thread may call these two.
  void note_stop(size_t spout, bool behind);
  Stop stop_upstream_of(size_t bolt) const { return stops_[bolt]; }

 private:
  struct Entry {
    bool resumed = false;
    std::optional<size_t> finite_splits;
  };

  const Plan& plan_;
  std::vector<Entry> sources_;
  /// By component.
  std::vector<std::atomic<Stop>> stops_;
};

}  // namespace storm
