#pragma once

#include "engine/api/registry.h"

namespace storm {

/// Every operator and custom grouping that ships with storm-run.
Registry builtin_registry();

}  // namespace storm
