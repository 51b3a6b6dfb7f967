#include "operators/kit/join/comparator.h"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>

#include "engine/base/text.h"
#include "operators/kit/expression/function.h"
#include "operators/kit/text/words.h"
#include "operators/kit/types/untyped.h"

namespace storm {
namespace {

class IgnoreCase final : public Comparator {
  std::optional<Value> form_of(const Value& value) override {
    if (!value.is_text()) return value;
    folded_ = fold_case(value.as_text());
    return Value::of_text(folded_);
  }

  std::string folded_;
};

class ByNumber final : public Comparator {
  std::optional<Value> form_of(const Value& value) override {
    const std::optional<Value> number = as_number(value);
    // Rounding would make different ids meet.
    const bool rounded =
        value.is_text() && number &&
        (number->is_text() || (number->is_float() && std::abs(number->as_float()) >= 0x1p53));
    return rounded ? std::nullopt : number;
  }

  std::string cause(const Value& value) const override {
    if (spells_number(value))
      return fmt::format("the key {} has too many digits to compare as a number", describe(value));
    return fmt::format("the key {} is no number, which \"compare\" asks for", describe(value));
  }
};

class ByScript final : public Comparator {
 public:
  ByScript(const lua::Formula& formula, Context& context) : sandbox_(context), function_(sandbox_, formula) {}

 private:
  std::optional<Value> form_of(const Value& value) override {
    if (text_.bytes() > 0) text_ = {};
    function_.begin([&](size_t /*parameter*/) { return &value; }, 1, text_);
    const std::optional<Value> form = function_.result(0, text_);
    // An expression may give null a meaning, but need not think of it.
    return !form && value.is_null() ? Value() : form;
  }

  std::string cause(const Value& value) const override {
    return fmt::format("{}, for the key {}", function_.failure(), describe(value));
  }

  lua::Sandbox sandbox_;
  lua::Function function_;
  TextStore text_;
};

Comparison plan_script(const Node& entry, const Planning& planning) {
  const NodeReader read = planning.read();
  read.map(entry, "a comparator", {"lua"});
  const Node* code = read.required(entry, "a comparator", "lua");
  if (code == nullptr || !read.text(*code, "\"lua\"")) return {.keeps_kinds = false};
  const Schema fields{{{"value"}}};
  const lua::Formula formula = lua::check_expression(*code, "\"compare\"", fields, planning.diagnostics());
  if (formula.varies) {
    planning.diagnostics().warn(code->place,
                                "this may give one value different results, so equal keys may "
                                "not meet");
  }
  return {.make = tasks_of<ByScript>(formula), .keeps_kinds = false};
}

}  // namespace

std::span<const Value> Comparator::of(std::span<const Value> values) {
  forms_.resize(values.size());
  text_ = {};
  failures_.clear();
  for (size_t row = 0; row < values.size(); ++row) {
    const std::optional<Value> form = form_of(values[row]);
    if (!form) failures_.push_back({row, cause(values[row])});
    forms_[row] = text_.keep(form.value_or(Value()));
  }
  return forms_;
}

Comparison plan_comparison(const Node& entry, const Planning& planning) {
  if (entry.is_map()) return plan_script(entry, planning);
  static const std::vector<std::string> kNames = {"natural",  "ignore-case",  "number",
                                                  "-natural", "-ignore-case", "-number"};
  if (!planning.read().choice(entry, "a comparator", kNames)) return {.keeps_kinds = false};
  Comparison comparison{.direction =
                            entry.text.starts_with('-') ? Direction::Descending : Direction::Ascending};
  if (entry.text.ends_with("ignore-case")) {
    comparison.make = [](Context& /*context*/) { return std::make_unique<IgnoreCase>(); };
  } else if (entry.text.ends_with("number")) {
    comparison.make = [](Context& /*context*/) { return std::make_unique<ByNumber>(); };
    comparison.keeps_kinds = false;
  }
  return comparison;
}

}  // namespace storm
