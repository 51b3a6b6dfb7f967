#pragma once

#include <string>

#include "engine/config/node.h"

// The key `folder` of a spout or bolt, which keeps its relative paths good in a document that lies elsewhere.

namespace storm {

/// These work on scalars, and keep their placeholders. Where one stands for both a file's name and its
/// folder, the folder is written `FILE/..`.
Node join_paths(const Node& first, const Node& second);
Node folder_of_file(const Node& file);

/// A `folder` as the system takes it, which knows no `FILE/..`.
std::string usable_folder(const std::string& folder);

/// For a document that is merged into one from whose folder `way` leads to its own.
void lead_into_folder(Node& document, const Node& way);

/// For a document that is saved in another folder. Components with no option for a path stay as they are.
void move_document(Node& document, const std::string& from, const std::string& to);

}  // namespace storm
