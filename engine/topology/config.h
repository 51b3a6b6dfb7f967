#pragma once

#include "engine/topology/topology.h"

namespace storm {

/// Reads the `config` section. One note lists the `topology.*` keys that have no effect here.
Config read_config(const Node& section, Diagnostics& diagnostics);

}  // namespace storm
