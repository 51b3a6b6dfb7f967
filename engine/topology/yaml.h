#pragma once

#include <memory>
#include <optional>
#include <string>

#include "engine/data/diagnostics.h"
#include "engine/data/node.h"

namespace storm {

/// The one YAML document in a source, from `start` on. Anchors and `<<` are resolved and a repeated key
/// is reported. Nothing if it is not well formed or passes a limit on nesting or on the number of nodes.
std::optional<Node> parse_yaml(const std::shared_ptr<const SourceText>& source, Diagnostics& diagnostics,
                               size_t start = 0);

/// The text of a file, without a byte order mark. Nothing if it is unreadable or too large.
std::optional<SourceText> load_source(const std::string& path, Diagnostics& diagnostics);

/// The document in such a file.
std::optional<Node> load_yaml(const std::string& path, Diagnostics& diagnostics);

}  // namespace storm
