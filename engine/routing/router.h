#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/api/grouping.h"

namespace storm {

/// Rows for one task of the receiving component.
struct Parcel {
  size_t task;
  Slice rows;
};

/// Shares out what one task sends on one edge. Each receiver gets its rows in the order they were emitted.
class Router {
 public:
  virtual ~Router() = default;

  /// Appends at most one parcel for each receiver, and none that is empty.
  virtual void route(const Slice& rows, std::vector<Parcel>& parcels) = 0;
};

/// The tasks that a sender's tuples can reach by a grouping, ascending. `workers` has each receiver's.
std::vector<size_t> reachable_tasks(GroupingType type, size_t sender_task, size_t sender_worker,
                                    std::span<const size_t> workers);

/// `receivers` is what reachable_tasks gave.
std::unique_ptr<Router> make_router(const GroupingPlan& grouping, std::vector<size_t> receivers,
                                    Context& sender);

}  // namespace storm
