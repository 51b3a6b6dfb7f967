#pragma once

#include <string>

#include "engine/config/node.h"

namespace storm {

enum class Placeholders : uint8_t { Resolved, Kept };

/// YAML that loads as this document, if kept placeholders have the same values. Any other `${` is escaped,
/// and quoted text stays text.
std::string write_yaml(const Node& document, Placeholders placeholders = Placeholders::Resolved);

}  // namespace storm
