#pragma once

#include <memory>
#include <optional>

#include "engine/api/context.h"
#include "engine/api/planning.h"
#include "operators/kit/sort/spill_store.h"

namespace storm {

/// The option `memory` of a keyed operator, and its value if it is given.
OptionSpec memory_option();
std::optional<size_t> plan_memory(const Planning& planning);
/// One task's part of that, or of the default.
size_t task_memory(std::optional<size_t> planned, Context& context);

/// The files of a component's keyed state, which all its tasks share. Each is made when it is first needed.
struct StateFiles {
  explicit StateFiles(const Context& context);
  /// For constructors.
  static StateFiles& of(Context& context) { return *context.setup().shared<StateFiles>(context); }

  /// For what does not fit in memory.
  std::shared_ptr<SpillStore> spilled;
  /// For what checkpoints copy. It lies beside them, so state that fits needs no other folder.
  std::shared_ptr<SpillStore> logged;
};

}  // namespace storm
