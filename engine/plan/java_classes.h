#pragma once

#include "engine/api/registry.h"
#include "engine/topology/topology.h"

namespace storm {

/// The class of an object, if it is known, may stand there and has all the methods that are called.
/// Otherwise null, and that is reported, with what to use instead.
const JavaClass* check_class(const JavaObject& object, JavaUse use, const Registry& registry,
                             Diagnostics& diagnostics);

/// The topology with a `type` and `options` for each spout and bolt that names a class. One whose class is
/// refused has no type. Also checks the classes of the objects that are not spouts, bolts or groupings.
Topology with_operators_for_classes(Topology topology, const Registry& registry, Diagnostics& diagnostics);

}  // namespace storm
