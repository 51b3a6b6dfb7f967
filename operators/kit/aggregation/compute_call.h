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

  /// Nothing if it has no such form. The name of one of these fields is an argument, whatever it holds.
  static std::optional<ComputeCall> read(const Node& written, const Schema& schema);
};

}  // namespace storm
