#pragma once

#include <string>

#include "engine/config/node.h"

namespace storm {

/// Applies one `--set` to a topology document: `ID.KEY=YAML`, `ID.options.NAME=YAML` (NAME may go on into
/// a map, as in `window.length`) or `config.KEY=YAML`. The new value is checked later, with the rest.
void apply_override(Node& document, const std::string& assignment, Diagnostics& diagnostics);

}  // namespace storm
