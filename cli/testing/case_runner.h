#pragma once

#include <string>

#include "cli/testing/test_file.h"
#include "engine/api/registry.h"

namespace storm {

struct Verdict {
  /// Empty if it passed.
  std::string failure;
  /// Lines that say which variations were dropped.
  std::string notes;
};

/// Runs a case in a process of its own, as a user would, and with `vary` its variations too.
Verdict run_case(const TestFile& file, const TestCase& test, bool vary, const Registry& registry);

}  // namespace storm
