#pragma once

#include <span>

#include "engine/tuple/value.h"

namespace storm {

/// Says which part of a saved task's state goes to one task of a keyed bolt whose number of tasks has
/// changed.
class Heir {
 public:
  virtual ~Heir() = default;

  virtual bool takes_row(size_t input, std::span<const Value> row) = 0;
  /// By the fields of its Keying, which is not that of a join.
  virtual bool takes_key(std::span<const Value> key) = 0;
};

}  // namespace storm
