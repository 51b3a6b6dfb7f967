#pragma once

#include <string>

namespace storm {

/// Such as "0.1.0", as CMakeLists.txt states it.
std::string version();

}  // namespace storm
