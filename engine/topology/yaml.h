#pragma once

#include <memory>
#include <optional>
#include <string>

#include "engine/config/diagnostics.h"
#include "engine/config/node.h"

namespace storm {

constexpr size_t kMostYamlDepth = 64;

/// How much YAML has been parsed. The files of a topology share one, so its limits hold for them together.
struct YamlSize {
  size_t bytes = 0;
  /// With aliases expanded.
  size_t values = 0;
  size_t text_bytes = 0;

  bool is_past_limit() const;
};

/// The one YAML document in a source, from `start` on. Anchors and `<<` are resolved and a repeated key
/// is reported. Nothing if it is not well formed or passes a limit on nesting or on size.
std::optional<Node> parse_yaml(const std::shared_ptr<const SourceText>& source, Diagnostics& diagnostics,
                               YamlSize& size, size_t start = 0);
std::optional<Node> parse_yaml(const std::shared_ptr<const SourceText>& source, Diagnostics& diagnostics,
                               size_t start = 0);

/// The text of a file, without a byte order mark. Nothing if it is unreadable or too large.
std::optional<SourceText> load_source(const std::string& path, Diagnostics& diagnostics);

/// The document in such a file.
std::optional<Node> load_yaml(const std::string& path, Diagnostics& diagnostics);

}  // namespace storm
