#pragma once

#include <optional>

#include "engine/api/context.h"
#include "engine/api/rows.h"

namespace storm {

/// Gives up on a bolt that goes on emitting what it held once the run has been interrupted: any rows if the
/// next run has them in a checkpoint, and else window after window, of which one far-off time closes
/// millions.
///
/// To skip them would let the bolts downstream take a part for the whole, so the run fails instead.
class FloodWatch {
 public:
  explicit FloodWatch(const Context& context) : context_(context) {}

  /// Does work in which the bolt emits what it held.
  Coroutine watch(Coroutine emitting);
  /// For all rows that the task sends. Throws a RunError if they are too many.
  void check(const Rows& rows, bool windowed);

 private:
  const Context& context_;
  bool watching_ = false;
  std::optional<Instant> patient_until_;
  std::optional<int64_t> last_end_;
};

}  // namespace storm
