#include "operators/kit/aggregation/compute_option.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"

namespace storm {
namespace {

/// By Function. A counter's weight has no name here, and a percentile stands for all.
const std::vector<std::string> kNames = {"count", "", "sum", "mean", "min", "max", "distinct", "p50"};

bool read_function(const std::string& name, Computation& computation) {
  const std::optional<Value> percent = name.starts_with('p') ? parse_number(name.substr(1)) : std::nullopt;
  if (percent) {
    computation.function = Function::Percentile;
    computation.percent = percent->as_number();
    return computation.percent >= 0 && computation.percent <= 100;
  }
  const auto found = std::ranges::find(kNames, name);
  if (name.empty() || found == kNames.end()) return false;
  computation.function = static_cast<Function>(found - kNames.begin());
  return true;
}

FieldType result_type(const Computation& computation) {
  const Function function = computation.function;
  if (function == Function::Count || function == Function::Distinct) return FieldType::Int;
  if (function == Function::Mean) return FieldType::Float;
  const bool picks_one = function == Function::Min || function == Function::Max;
  if (picks_one && computation.field && holds_typed_text(computation.field->type))
    return computation.field->type;
  const bool of_times = computation.field && computation.field->type == FieldType::Time;
  return of_times && function != Function::Sum ? FieldType::Time : FieldType::Any;
}

}  // namespace

OptionSpec compute_option(bool required) {
  return {
      .name = "compute",
      .type = OptionType::Map,
      .help =
          "Names, each with count(), count(f), sum(f), min(f), max(f), mean(f), distinct(f) or a percentile "
          "such as p99(f).",
      .required = required};
}

std::vector<Computation> plan_computations(const Planning& planning,
                                           const std::function<FieldRef(const Node&)>& resolve) {
  const Node& compute = planning.options().node("compute");
  std::vector<Computation> computations;
  for (size_t i = 0; i < compute.keys.size(); ++i) {
    const Node& call = compute.items[i];
    Computation& computation = computations.emplace_back(Computation{{compute.keys[i].text}});
    const std::string_view text = trim(call.text);
    const size_t open = text.find('(');
    if (open == std::string_view::npos || !text.ends_with(')')) {
      planning.read().expected(call, quote(compute.keys[i].text), "a call such as count() or sum(price)");
      continue;
    }
    const std::string name = ascii_lower(trim(text.substr(0, open)));
    const std::string argument(trim(text.substr(open + 1, text.size() - open - 2)));
    if (!read_function(name, computation)) {
      std::vector<std::string> names = kNames;
      std::erase(names, "");
      planning.diagnostics().error(call.place, "unknown function " + quote(name), suggest(name, names));
    } else if (!argument.empty() && (argument != "*" || computation.function != Function::Count)) {
      computation.field = resolve(Node::scalar(argument, call.place));
    } else if (computation.function != Function::Count) {
      planning.diagnostics().error(call.place, fmt::format("{} needs a field between its brackets", name));
    }
    computation.result.type = result_type(computation);
  }
  return computations;
}

}  // namespace storm
