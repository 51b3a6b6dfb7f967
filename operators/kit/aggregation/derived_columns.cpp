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
    : derivation_(derivation), context_(context), sandbox_(context), derived_(derivation.columns.size()) {
  for (const auto& [value, condition] : derivation.columns) {
    Compiled& column = compiled_.emplace_back(Compiled{{sandbox_, value.formula}});
    if (!condition) continue;
    const auto is_the_same = [&wanted = *condition](const Condition& other) {
      return other.expression->formula.chunk == wanted.formula.chunk && !wanted.formula.steps.empty() &&
             std::ranges::equal(other.expression->arguments, wanted.arguments, {}, &FieldRef::positions,
                                &FieldRef::positions);
    };
    column.condition =
        static_cast<size_t>(std::ranges::find_if(conditions_, is_the_same) - conditions_.begin());
    if (column.condition == conditions_.size())
      conditions_.push_back({&*condition, {sandbox_, condition->formula}});
  }
}

inline std::optional<Value> DerivedColumns::value_of(Compiled& column, size_t row, TextStore& text) {
  if (column.condition) {
    lua::Function& condition = conditions_[*column.condition].function;
    const std::optional<bool> holds = condition.holds(row);
    if (!holds) failure_ = condition.failure();
    if (holds != true) return holds ? std::optional(Value()) : std::nullopt;
  }
  const std::optional<Value> value = column.value.result(row, text);
  if (!value) failure_ = column.value.failure();
  return value;
}

std::vector<DerivedColumns::Failure> DerivedColumns::fill(std::span<const Value* const> given, size_t size,
                                                          size_t input, std::span<Buffer<Value>> derived,
                                                          TextStore& text) {
  std::vector<Failure> failures;
  for (Buffer<Value>& column : derived) column.resize(size);
  for (size_t first = 0; first < size; first += lua::Function::kMostRows) {
    const size_t count = std::min(lua::Function::kMostRows, size - first);
    const auto begin = [&](lua::Function& function, const Derivation::Expression& expression) {
      return function.begin([&](size_t i) { return given[expression.arguments[i].positions[input]] + first; },
                            count, text);
    };
    for (Condition& condition : conditions_)
      condition.results = begin(condition.function, *condition.expression);
    size_t undecided = 0;
    for (size_t i = 0; i < compiled_.size(); ++i) {
      const Value* values = begin(compiled_[i].value, derivation_.columns[i].value);
      const Value* conditions =
          compiled_[i].condition ? conditions_[*compiled_[i].condition].results : nullptr;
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
  rows.point_at_columns(given_);
  text_ = {};
  const std::vector<Failure> failures = fill(given_, rows.size(), rows.input(), derived_, text_);
  if (failures.empty()) return rows.widened_by(derived_);
  for (const auto& [row, cause] : failures) context_.reject(lua::bad_tuple(rows, row, schema, cause));

  const auto without_failed = [&]<typename T>(std::span<const T> column) {
    Buffer<T> kept;
    auto failure = failures.begin();
    for (size_t row = 0; row < column.size(); ++row) {
      if (failure != failures.end() && failure->row == row) {
        ++failure;
      } else {
        kept.push_back(column[row]);
      }
    }
    return kept;
  };
  const auto batch = std::make_shared<Batch>(
      Batch{.size = rows.size() - failures.size(), .origins = without_failed(rows.origins())});
  for (size_t i = 0; i < rows.width(); ++i) batch->columns.push_back(without_failed(rows.column(i)));
  for (Buffer<Value>& column : derived_) column = without_failed(std::span<const Value>(column));
  sound_rows_ = {batch, 0, batch->size};
  return rows.reduced_to(sound_rows_).widened_by(derived_);
}

}  // namespace storm
