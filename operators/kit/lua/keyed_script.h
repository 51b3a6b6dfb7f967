#pragma once

#include "operators/kit/lua/script_calls.h"
#include "operators/kit/state/keyed_bolt.h"

namespace storm::lua {

struct KeyedScriptPlan : ScriptPlan {
  KeyedPlan keyed;
  /// Without it the script has no `state`, and all its timers belong to one key.
  std::optional<std::vector<FieldRef>> by;
  std::optional<int64_t> ttl;
};

/// Tasks of a script that has a `state` for each key, timers, or its tuples in order of time.
BoltFactory keyed_script_tasks(KeyedScriptPlan plan);

}  // namespace storm::lua
