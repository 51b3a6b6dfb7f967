#pragma once

#include <string>

#include "engine/data/node.h"

namespace storm {

/// YAML that loads as this resolved document: `${` is escaped, and quoted text stays text.
std::string write_yaml(const Node& document);

/// Keeps the relative paths of a topology document good when it moves from one folder to another.
void move_document(Node& document, const std::string& from, const std::string& to);

}  // namespace storm
