#pragma once

#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/base/units.h"
#include "engine/config/diagnostics.h"
#include "engine/config/node.h"

namespace storm {

/// Reads nodes as typed values. One that does not fit is reported under the name `what`, and gives nothing.
class NodeReader {
 public:
  static constexpr int64_t kNoLimit = std::numeric_limits<int64_t>::max();

  explicit NodeReader(Diagnostics& diagnostics) : diagnostics_(&diagnostics) {}

  std::optional<std::string> text(const Node& node, std::string_view what) const;
  std::optional<bool> flag(const Node& node, std::string_view what) const;
  std::optional<int64_t> integer(const Node& node, std::string_view what, int64_t least,
                                 int64_t most = kNoLimit) const;
  /// Finite and not negative.
  std::optional<double> number(const Node& node, std::string_view what) const;
  std::optional<Duration> duration(const Node& node, std::string_view what) const;
  std::optional<size_t> size(const Node& node, std::string_view what) const;
  /// A list of scalars, or one alone.
  std::optional<std::vector<std::string>> texts(const Node& node, std::string_view what) const;
  /// The position of the node's text among the choices.
  std::optional<size_t> choice(const Node& node, std::string_view what,
                               std::span<const std::string> choices) const;

  /// The items of a list; none if it is something else.
  std::span<const Node> list(const Node& node, std::string_view what) const;
  /// The same for the list under a key, which may be absent or null.
  std::span<const Node> optional_list(const Node& map, std::string_view key) const;
  bool map(const Node& node, std::string_view what) const;
  /// Whether the node is a map. Keys other than the known ones are reported, but do not make it false.
  bool map(const Node& node, std::string_view what, const std::vector<std::string>& known) const;
  /// The value under a key that a map must have, or null.
  const Node* required(const Node& map, std::string_view what, std::string_view key) const;

  /// Reports that `what` must be something else than this node.
  std::nullopt_t expected(const Node& node, std::string_view what, std::string_view wanted,
                          std::string hint = {}) const;

 private:
  Diagnostics* diagnostics_;
};

}  // namespace storm
