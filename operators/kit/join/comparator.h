#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/api/planning.h"
#include "engine/tuple/encoding.h"
#include "engine/tuple/text_store.h"

namespace storm {

/// Gives the values that are compared in place of those of a key column.
class Comparator : public KeyForm {
 public:
  struct Failure {
    size_t row;
    std::string cause;
  };

  std::span<const Value> of(std::span<const Value> values) final;
  /// The values of the last call that have no form.
  const std::vector<Failure>& failures() const { return failures_; }

 private:
  /// Long text need be valid only until the next call.
  virtual std::optional<Value> form_of(const Value& value) = 0;
  /// Why the last call gave nothing.
  virtual std::string cause(const Value& /*value*/) const { return {}; }

  Buffer<Value> forms_;
  TextStore text_;
  std::vector<Failure> failures_;
};

/// One entry of `compare`.
struct Comparison {
  /// Null if values are compared as they are.
  std::function<std::unique_ptr<Comparator>(Context&)> make;
  Direction direction = Direction::Ascending;
  /// Text stays text and a number a number, so a column that has both is a mistake.
  bool keeps_kinds = true;
};

Comparison plan_comparison(const Node& entry, const Planning& planning);

}  // namespace storm
