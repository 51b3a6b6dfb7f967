#pragma once

#include <string>

#include "cli/submission/adapter.h"
#include "cli/submission/shipment.h"
#include "engine/base/scratch_folder.h"

namespace storm {

/// Makes a topology's jar in the folder, and gives its path. It holds the adapter, the job, and this program
/// with all the libraries that it has loaded, so a worker needs none of them installed.
std::string pack_jar(AdapterProcess& adapter, const ScratchFolder& folder, std::string_view job,
                     std::string_view description, const Shipment& shipment);

/// Throws a RunError if the path has a file, other than an empty one, that `pack_jar` did not make.
void check_can_keep_jar(const std::string& path);

/// Copies it to where the user wants it, for the user alone to read, since a topology may hold passwords.
void keep_jar(const std::string& jar, const std::string& path);

}  // namespace storm
