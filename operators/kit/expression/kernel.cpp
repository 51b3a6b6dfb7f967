#include "operators/kit/expression/kernel.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/tuple/nested.h"
#include "operators/kit/expression/number_kernels.h"

namespace storm::lua {
namespace {

/// Lua prints a float in a way of its own.
Value concatenated(const Value& left, const Value& right, std::string& room, TextStore& store) {
  if ((!left.is_text() && !left.is_int()) || (!right.is_text() && !right.is_int())) return kUndecided;
  room.clear();
  append_text(room, left);
  append_text(room, right);
  return store.keep(room);
}

/// That of a list with holes is whatever Lua happens to find.
Value length_of(const Value& value) {
  if (value.is_text()) return Value::of_int(std::ssize(value.as_text()));
  if (value.kind() != Kind::List) return kUndecided;
  int64_t count = 0;
  for (Items items(value); !items.empty(); ++count) {
    if (items.next().is_null()) return kUndecided;
  }
  return Value::of_int(count);
}

Value indexed(const Value& whole, const Value& key) {
  if (whole.kind() == Kind::Map && key.is_text()) return find_entry(whole, key.as_text()).value_or(Value());
  if (whole.kind() != Kind::List || !key.is_int()) return kUndecided;
  return key.as_int() < 1 ? Value()
                          : find_item(whole, static_cast<size_t>(key.as_int() - 1)).value_or(Value());
}

Value in_case(Step::Op op, const Value& text, std::string& room, TextStore& store) {
  if (!text.is_text()) return kUndecided;
  room = text.as_text();
  for (char& c : room)
    c = op == Step::Op::Lower ? ascii_lower(c) : c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return store.keep(room);
}

Value part_of_text(const Value& text, const Value& from, const Value& to) {
  if (!text.is_text() || !from.is_int() || !to.is_int()) return kUndecided;
  const int64_t size = std::ssize(text.as_text());
  const auto position = [&](const Value& given) {
    return given.as_int() < 0 ? given.as_int() + size + 1 : given.as_int();
  };
  const int64_t first = std::max<int64_t>(position(from), 1);
  const int64_t last = std::min(position(to), size);
  if (first > last) return Value::of_text("");
  const std::string_view part =
      text.as_text().substr(static_cast<size_t>(first - 1), static_cast<size_t>(last - first + 1));
  return is_utf8(part) ? Value::of_text(part) : kUndecided;
}

}  // namespace

Kernel::Kernel(std::span<const Step> steps)
    : steps_(steps), results_(std::max<size_t>(1, steps.size())), columns_(results_.size()) {}

const Value* Kernel::run(std::span<const Value* const> arguments, size_t rows, TextStore& store) {
  if (steps_.empty()) {
    columns_.back().resize(std::max(rows, columns_.back().size()), kUndecided);
    return columns_.back().data();
  }
  for (size_t i = 0; i < steps_.size(); ++i) {
    const Step& step = steps_[i];
    if (step.op == Step::Op::Parameter) {
      results_[i] = arguments[step.parameter];
      continue;
    }
    std::string_view packed = step.constant;
    if (columns_[i].size() < rows) columns_[i].resize(rows, packed.empty() ? Value() : unpack(packed));
    results_[i] = columns_[i].data();
    if (step.op != Step::Op::Constant) run_step(step, std::span(columns_[i]).first(rows), store);
  }
  return results_.back();
}

void Kernel::run_step(const Step& step, std::span<Value> out, TextStore& store) {
  const auto fill = [&](auto of_row) {
    for (size_t row = 0; row < out.size(); ++row) out[row] = of_row(row);
  };
  using enum Step::Op;
  if (step.op == List) return fill([&](size_t row) { return make_list(step, row, store); });
  const Value* a = operand(step, 0);
  const Value* b = step.operands.size() > 1 ? operand(step, 1) : a;
  switch (step.op) {
    case Not:
      return fill(
          [&](size_t row) { return is_undecided(a[row]) ? kUndecided : Value::of_bool(!is_true(a[row])); });
    case And:
      return fill([&](size_t row) { return (is_true(a[row]) && !is_undecided(a[row]) ? b : a)[row]; });
    case Or:
      return fill([&](size_t row) { return (is_true(a[row]) ? a : b)[row]; });
    case Equal:
    case Unequal:
    case Less:
    case LessOrEqual:
      return compare_columns(step, a, b, out);
    case Concatenate:
      return fill([&](size_t row) { return concatenated(a[row], b[row], room_, store); });
    case Length:
      return fill([&](size_t row) { return length_of(a[row]); });
    case Index:
      return fill([&](size_t row) { return indexed(a[row], b[row]); });
    case Call:
      return fill([&](size_t row) { return call(step, row, store); });
    case Lower:
    case Upper:
      return fill([&](size_t row) { return in_case(step.op, a[row], room_, store); });
    case Sub:
      return fill([&](size_t row) {
        return part_of_text(a[row], b[row],
                            step.operands.size() > 2 ? operand(step, 2)[row] : Value::of_int(-1));
      });
    default:
      return calculate(step.op, a, b, out);
  }
}

Value Kernel::call(const Step& step, size_t row, TextStore& store) {
  if (step.guard && is_true(results_[step.guard->step][row]) != step.guard->holds) return kUndecided;
  Functions::Arguments arguments;
  for (size_t i = 0; i < step.operands.size(); ++i) {
    arguments[i] = operand(step, i)[row];
    if (is_undecided(arguments[i])) return kUndecided;
  }
  return store.keep(functions_->call(*step.function, arguments).value_or(kUndecided));
}

Value Kernel::make_list(const Step& step, size_t row, TextStore& store) {
  NestedWriter out(room_);
  const size_t opened = out.open(Kind::List);
  for (size_t i = 0; i < step.operands.size(); ++i) {
    const Value& item = operand(step, i)[row];
    // Each level of nesting takes two bytes.
    if (is_undecided(item) || item.is_null() || (item.is_nested() && item.bytes().size() >= kMostNesting))
      return kUndecided;
    out.add(item);
  }
  out.close(opened);
  return out.is_too_large() ? kUndecided : store.keep(out.value());
}

}  // namespace storm::lua
