#pragma once

#include "engine/config/node.h"

namespace storm::fuzz {

/// Whatever went wrong is shown as UTF-8 text, with no control character that a terminal would obey.
void require_readable(const Diagnostics& diagnostics);

/// The document is written as YAML that loads as the same document.
void require_round_trip(const Node& document);

}  // namespace storm::fuzz
