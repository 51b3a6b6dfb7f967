#pragma once

#include <string>
#include <vector>

#include "engine/base/units.h"

namespace storm {

struct CaseResult {
  std::string name;
  Duration time{};
  /// Empty if it passed.
  std::string failure;
};

struct FileResult {
  std::string path;
  std::vector<CaseResult> cases;
};

std::string junit_xml(const std::vector<FileResult>& files);

}  // namespace storm
