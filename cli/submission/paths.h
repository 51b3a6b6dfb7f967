#pragma once

#include "cli/invocation/load.h"

// The files of a submitted run, which have the same paths here and on the workers.

namespace storm {

/// Makes the inputs absolute. Throws a UsageError for stdin and for pipes.
void locate_inputs(RunSettings& settings);

/// Throws a RunError if an input is missing, or a file would be written over one or written twice. No worker
/// could tell, since each knows only its own. A folder that is not here is taken to be on the workers.
void check_paths(const LoadedTopology& loaded, const RunSettings& settings,
                 std::vector<std::string> also_written);

}  // namespace storm
