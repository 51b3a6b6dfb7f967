#include "operators/kit/aggregation/derived_columns.h"

#include <algorithm>

namespace storm {
namespace {

/// From what the kernels gave; there may be no conditions. Gives how many are undecided.
size_t choose_values(const Value* values, const Value* conditions, std::span<Value> out) {
  static constexpr Value kNull;
  size_t undecided = 0;
  for (size_t row = 0; row < out.size(); ++row) {
    out[row] = *(conditions == nullptr || lua::is_true(conditions[row]) ? values + row : &kNull);
    undecided += static_cast<size_t>(lua::is_undecided(out[row]) ||
                                     (conditions != nullptr && lua::is_undecided(conditions[row])));
  }
  return undecided;
}

}  // namespace

std::vector<FieldRef> Derivation::arguments() const {
  std::vector<FieldRef> all;
  for (const auto& [value, condition] : columns) {
    std::ranges::copy(value.arguments, std::back_inserter(all));
    if (condition) std::ranges::copy(condition->arguments, std::back_inserter(all));
  }
  return all;
}

bool Derivation::varies() const {
  return std::ranges::any_of(columns, [](const Column& column) {
    return column.value.formula.varies || (column.condition && column.condition->formula.varies);
  });
}

DerivedColumns::DerivedColumns(const Derivation& derivation, Context& context)
    : derivation_(derivation), context_(context), sandbox_(context) {
  for (const auto& [value, condition] : derivation.columns) {
    Compiled& column = compiled_.emplace_back(Compiled{{sandbox_, value.formula}});
    if (condition) column.condition.emplace(sandbox_, condition->formula);
  }
}

inline std::optional<Value> DerivedColumns::value_of(Compiled& column, size_t row, TextStore& text) {
  if (column.condition) {
    const std::optional<bool> holds = column.condition->holds(row);
    if (!holds) failure_ = column.condition->failure();
    if (holds != true) return holds ? std::optional(Value()) : std::nullopt;
  }
  const std::optional<Value> value = column.value.result(row, text);
  if (!value) failure_ = column.value.failure();
  return value;
}

std::vector<DerivedColumns::Failure> DerivedColumns::fill(std::span<Buffer<Value>> columns, size_t input,
                                                          TextStore& text) {
  std::vector<Failure> failures;
  const size_t size = columns.front().size();
  const std::span<Buffer<Value>> derived = columns.last(compiled_.size());
  for (Buffer<Value>& column : derived) column.resize(size);
  for (size_t first = 0; first < size; first += lua::Function::kMostRows) {
    const size_t count = std::min(lua::Function::kMostRows, size - first);
    const auto begin = [&](lua::Function& function, const Derivation::Expression& expression) {
      return function.begin(
          [&](size_t i) { return columns[expression.arguments[i].positions[input]].data() + first; }, count,
          text);
    };
    size_t undecided = 0;
    for (size_t i = 0; i < compiled_.size(); ++i) {
      const Value* values = begin(compiled_[i].value, derivation_.columns[i].value);
      const Value* conditions = compiled_[i].condition
                                    ? begin(*compiled_[i].condition, *derivation_.columns[i].condition)
                                    : nullptr;
      undecided += choose_values(values, conditions, std::span(derived[i]).subspan(first, count));
    }
    if (undecided == 0) continue;
    for (size_t row = 0; row < count; ++row) {
      bool is_sound = true;
      for (size_t i = 0; i < compiled_.size(); ++i) {
        const std::optional<Value> value = is_sound ? value_of(compiled_[i], row, text) : std::nullopt;
        is_sound = value.has_value();
        derived[i][first + row] = value.value_or(Value());
      }
      if (!is_sound) failures.push_back({first + row, failure_});
    }
  }
  return failures;
}

Rows DerivedColumns::extend(const Rows& rows, const Schema& schema) {
  const auto batch = std::make_shared<Batch>();
  const auto copy = [](const auto& from, auto& to) {
    to.resize(from.size());
    std::ranges::copy(from, to.data());
  };
  batch->columns.resize(rows.width() + compiled_.size());
  for (size_t i = 0; i < rows.width(); ++i) copy(rows.column(i), batch->columns[i]);
  copy(rows.origins(), batch->origins);
  const std::vector<Failure> failures = fill(batch->columns, rows.input(), *batch->text);
  for (const auto& [row, cause] : failures) context_.reject(lua::bad_tuple(rows, row, schema, cause));

  const auto drop_failed = [&](auto& column) {
    size_t kept = 0;
    auto failure = failures.begin();
    for (size_t row = 0; row < column.size(); ++row) {
      if (failure != failures.end() && failure->row == row) {
        ++failure;
      } else {
        column[kept++] = column[row];
      }
    }
    column.resize(kept);
  };
  if (!failures.empty()) {
    std::ranges::for_each(batch->columns, drop_failed);
    drop_failed(batch->origins);
  }
  batch->size = rows.size() - failures.size();
  extended_ = {batch, 0, batch->size};
  return rows.widened_to(extended_);
}

}  // namespace storm
