#pragma once

#include <optional>

#include "engine/api/context.h"
#include "engine/api/rows.h"

namespace storm {

/// Gives up on a bolt that goes on closing window after window once the run has been interrupted.
///
/// One far-off time can close millions. To skip them would let the bolts downstream take a part of a window
/// for the whole, so the run fails instead.
class FloodWatch {
 public:
  explicit FloodWatch(const Context& context) : context_(context) {}

  /// Does the bolt's work of closing windows.
  Coroutine watch(Coroutine closing);
  /// For the rows of a windowed stream. Throws a RunError if they begin a window too many.
  void check(const Rows& rows);

 private:
  const Context& context_;
  bool closing_ = false;
  std::optional<Instant> patient_until_;
  std::optional<int64_t> last_end_;
};

}  // namespace storm
