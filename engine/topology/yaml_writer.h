#pragma once

#include <string>

#include "engine/data/node.h"

namespace storm {

/// YAML that loads as this resolved document: `${` is escaped, and quoted text stays text.
std::string write_yaml(const Node& document);

}  // namespace storm
