#pragma once

#include <optional>
#include <span>
#include <string>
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

/// Adds the columns of a Derivation to rows, in one task.
class DerivedColumns {
 public:
  /// The derivation must outlive it.
  DerivedColumns(const Derivation& derivation, Context& context);

  struct Failure {
    size_t row;
    std::string cause;
  };
  /// Works them out from columns that are laid out as that input's. Gives the rows that it could not, in
  /// order.
  std::vector<Failure> fill(std::span<const Value* const> given, size_t size, size_t input,
                            std::span<Buffer<Value>> derived, TextStore& text);

  /// The rows with the columns behind their own, less those that it has rejected. Valid until the next call.
  Rows extend(const Rows& rows, const Schema& schema);

 private:
  struct Compiled {
    lua::Function value;
    /// Its place in `conditions_`.
    std::optional<size_t> condition;
  };
  struct Condition {
    const Derivation::Expression* expression;
    lua::Function function;
    const Value* results = nullptr;
  };

  /// Nothing if it fails, with the cause in `failure_`.
  std::optional<Value> value_of(Compiled& column, size_t row, TextStore& text);

  const Derivation& derivation_;
  Context& context_;
  lua::Sandbox sandbox_;
  std::vector<Compiled> compiled_;
  std::string failure_;
  /// Columns that have the same one share it.
  std::vector<Condition> conditions_;
  std::vector<const Value*> given_;
  std::vector<Buffer<Value>> derived_;
  TextStore text_;
  Slice sound_rows_;
};

}  // namespace storm
