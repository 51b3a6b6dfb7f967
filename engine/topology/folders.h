#pragma once

#include <string>

#include "engine/data/node.h"

// The key `folder` of a spout or bolt, which keeps its relative paths good in a document that lies elsewhere.

namespace storm {

/// For a document that is merged into one from whose folder `way` leads to its own.
void lead_into_folder(Node& document, const std::string& way);

/// For a document that is saved in another folder. Components with no option for a path stay as they are.
void move_document(Node& document, const std::string& from, const std::string& to);

}  // namespace storm
