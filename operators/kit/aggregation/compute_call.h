#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/config/node.h"
#include "engine/tuple/schema.h"

namespace storm {

/// An entry of `compute`, taken apart: `max_by(status, ts) where paid`.
struct ComputeCall {
  /// In lower case.
  std::string function;
  std::vector<Node> arguments;
  std::optional<Node> condition;

  /// Nothing if it has no such form. A name that `is_listed` is an argument, whatever it holds.
  static std::optional<ComputeCall> read(const Node& written, const Schema& schema);
};

/// Whether the schema has it, and not just because some component names it.
bool is_listed(std::string_view name, const Schema& schema);

}  // namespace storm
