#pragma once

#include "engine/config/node.h"

namespace storm {

/// Merges an included document into the map of a topology, by Flux's rules. Of a name, a config key or an id
/// that both have, the included one wins only if it `overrides`. Its streams always win.
void merge_document(Node& document, Node included, bool overrides, Diagnostics& diagnostics);

}  // namespace storm
