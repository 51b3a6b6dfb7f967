#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine/api/rows.h"
#include "operators/kit/expression/function.h"

namespace storm {

/// The values that `compute` works out from a row before it takes them.
struct Derivation {
  struct Expression {
    lua::Formula formula;
    /// By parameter.
    std::vector<FieldRef> arguments;
  };
  /// It is null where the condition does not hold.
  struct Column {
    Expression value;
    std::optional<Expression> condition;
  };

  std::vector<Column> columns;

  /// Those that its expressions read.
  std::vector<FieldRef> arguments() const;
  bool varies() const;
};

/// Adds those columns to rows, in one task.
class DerivedColumns {
 public:
  /// The derivation must outlive it.
  DerivedColumns(const Derivation& derivation, Context& context);

  struct Failure {
    size_t row;
    std::string cause;
  };
  /// Fills the last columns from those before them, which are laid out as that input's. Gives the rows that
  /// it could not, in order.
  std::vector<Failure> fill(std::span<Buffer<Value>> columns, size_t input, TextStore& text);

  /// The rows with the columns behind their own, less those that it has rejected. Valid until the next call.
  Rows extend(const Rows& rows, const Schema& schema);

 private:
  struct Compiled {
    lua::Function value;
    std::optional<lua::Function> condition;
  };

  /// Nothing if it fails, with the cause in `failure_`.
  std::optional<Value> value_of(Compiled& column, size_t row, TextStore& text);

  const Derivation& derivation_;
  Context& context_;
  lua::Sandbox sandbox_;
  std::vector<Compiled> compiled_;
  std::string failure_;
  Slice extended_;
};

}  // namespace storm
