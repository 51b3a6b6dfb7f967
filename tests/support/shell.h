#pragma once

#include <filesystem>

#include "cli/testing/captured_run.h"
#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {

/// Runs a bash script in the folder, with the storm-run that was built first on its PATH.
inline CapturedRun shell(const TempFolder& folder, const std::string& script) {
  const std::string programs = std::filesystem::absolute(STORM_RUN_PATH).parent_path();
  return run_captured({"/bin/bash", "-c", "PATH=$1:$PATH\n" + script, "bash", programs}, folder.path(), "",
                      std::chrono::minutes(2));
}

inline void check_holds(const std::string& text, const std::string& part) {
  CAPTURE(text, part);
  CHECK(text.find(part) != std::string::npos);
}

}  // namespace storm::test
