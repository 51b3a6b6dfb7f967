#pragma once

#include <string>

#include "cli/test/test_file.h"
#include "engine/api/registry.h"

namespace storm {

/// Runs a case in a process of its own, as a user would, and with `vary` its variations too.
/// Gives what went wrong, or nothing.
std::string run_case(const TestFile& file, const TestCase& test, bool vary, const Registry& registry);

}  // namespace storm
