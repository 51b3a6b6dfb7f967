#pragma once

#include "engine/api/registry.h"
#include "engine/topology/topology.h"

namespace storm {

/// The jars and folders of each `--classpath`, with absolute paths. An entry `FOLDER/*` stands for the jars
/// in it. Throws a UsageError for one that is not there.
ClassPath find_class_path(std::span<const std::string> written, const std::string& working_folder);

/// Has a JVM make those of its objects that are on the class path or have no stand-in, and puts them in their
/// places: a `topologySource` becomes components and streams. Does nothing if the class path is empty.
void load_classes(Topology& topology, ClassPath class_path, const Registry& registry,
                  Diagnostics& diagnostics);

}  // namespace storm
