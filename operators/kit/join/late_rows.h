#pragma once

#include "engine/api/planning.h"

namespace storm {

/// The stream `late` of a join. Its inputs may share no field but the time, so it has the fields of them all,
/// by name, and a row has nulls in those that its own input lacks.
class LateRows {
 public:
  explicit LateRows(std::span<const Input> inputs);

  const Schema& schema() const { return schema_; }
  void emit(const Rows& rows, size_t row, Emitter& out) const;

 private:
  Schema schema_;
  /// By input: where each of its fields is in the schema.
  std::vector<std::vector<size_t>> places_;
};

}  // namespace storm
