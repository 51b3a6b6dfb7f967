#pragma once

#include <compare>
#include <map>
#include <memory>

#include "operators/kit/state/state_table.h"

namespace storm {

/// The stretch of time that some state belongs to, such as a pane. They are ordered by their ends. State of
/// no window has the one that never ends.
struct Scope {
  int64_t end = kAfterAllTime;
  int64_t start = kBeforeAllTime;

  auto operator<=>(const Scope&) const = default;
};

using ScopedTables = std::map<Scope, std::unique_ptr<StateTable>>;

}  // namespace storm
