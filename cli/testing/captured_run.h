#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/base/units.h"

namespace storm {

struct CapturedRun {
  /// 128 plus the signal if one ended it. Absent if it was killed for taking too long.
  std::optional<int> status;
  std::string out;
  std::string err;
};

/// Runs a program in a folder, with this text as its stdin, and waits for it.
CapturedRun run_captured(const std::vector<std::string>& argv, const std::string& folder,
                         std::string_view input, Duration timeout);

}  // namespace storm
