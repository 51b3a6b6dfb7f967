#pragma once

#include "engine/config/node.h"

namespace storm {

/// Writes out what a document may leave implied: the id of a component that has only a type, and, if there is
/// one spout and no key `streams`, a stream from each component to the next.
void complete_chain(Node& document);

}  // namespace storm
