#include "cli/generate/version.h"

namespace storm {

std::string version() {
  return STORM_VERSION;
}

}  // namespace storm
