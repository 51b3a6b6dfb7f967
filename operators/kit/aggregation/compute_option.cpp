#include "operators/kit/aggregation/compute_option.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "operators/kit/aggregation/compute_call.h"
#include "operators/kit/lua/code.h"

namespace storm {
namespace {

/// By Function. A counter's weight has no name here, and a percentile stands for all.
const std::vector<std::string> kNames = {"count",    "",    "sum",    "mean",   "min",   "max",
                                         "distinct", "p50", "stddev", "min_by", "max_by"};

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
  if (function == Function::Mean || function == Function::Deviation) return FieldType::Float;
  const bool picks_one = function == Function::Min || function == Function::Max;
  if (picks_one && computation.field && holds_typed_text(computation.field->type))
    return computation.field->type;
  const bool of_times = computation.field && computation.field->type == FieldType::Time;
  return of_times && function != Function::Sum ? FieldType::Time : FieldType::Any;
}

class ComputePlanner {
 public:
  ComputePlanner(const Planning& planning, const ComputedRows& rows, Derivation& derivation)
      : planning_(planning), rows_(rows), derivation_(derivation) {}

  Computation plan(const std::string& name, const Node& written) {
    Computation computation{{name}};
    label_ = fmt::format("the expression for {}", quote(name));
    std::optional<ComputeCall> call = ComputeCall::read(written, rows_.schema);
    if (!call) {
      planning_.read().expected(written, quote(name),
                                "a call such as count(), sum(price * qty) or count() where status >= 500");
    } else if (!read_function(call->function, computation)) {
      std::vector<std::string> names = kNames;
      std::erase(names, "");
      planning_.diagnostics().error(
          written.place, "unknown function " + quote(call->function),
          call->function == "median" ? "the median is p50" : suggest(call->function, names));
    } else {
      plan_arguments(*call, written.place, computation);
    }
    return computation;
  }

 private:
  void plan_arguments(ComputeCall& call, const Place& place, Computation& computation) {
    std::vector<Node>& arguments = call.arguments;
    const bool counts = computation.function == Function::Count;
    if (counts && arguments.size() == 1 && arguments.front().text == "*") arguments.clear();
    if (counts && arguments.empty() && call.condition) arguments.push_back(Node::scalar("true", place));
    if (computation.picks_by_key() && arguments.size() == 2) {
      computation.field = column_of(arguments[1], call.condition);
      computation.result.type = column_type(arguments[0]);
      // The mistakes of its parts have been reported.
      Diagnostics said_before;
      const Node pair = Node::scalar(
          fmt::format("{{({}\n), ({}\n)}}", as_code(arguments[1]).text, as_code(arguments[0]).text), place);
      computation.pairs = derive(pair, call.condition, said_before);
      return;
    }
    if (computation.picks_by_key()) {
      planning_.diagnostics().error(
          place, fmt::format("{} needs the value to give and the one to go by", call.function),
          fmt::format("such as {}(status, time)", call.function));
    } else if (arguments.size() == 1) {
      computation.field = column_of(arguments.front(), call.condition);
    } else if (!counts || !arguments.empty()) {
      planning_.diagnostics().error(
          place, fmt::format("{} needs a field or one expression between its brackets", call.function));
    }
    computation.result.type = result_type(computation);
  }

  /// On an open stream, a path such as `user.name` is one, and so is what is no expression, such as `unit
  /// price`.
  bool is_field(const Node& argument) const {
    const std::string& text = argument.text;
    if (is_listed(text, rows_.schema) || lua::is_identifier(text)) return true;
    if (!rows_.schema.find(text) && (!rows_.schema.is_open() || rows_.schema.successor_of(text)))
      return false;
    const lua::Code code(argument, lua::Code::Form::Expression);
    bool is_path = !code.tokens()[0].is_one_of({"t", "math"});
    for (size_t i = 0; i < code.tokens().size(); ++i)
      is_path = is_path &&
                (i % 2 == 0 ? code.tokens()[i].type == lua::Token::Type::Name : code.tokens()[i].text == ".");
    return is_path || (code.syntax_error() && text.find_first_of("*/+=<>'\"") == std::string::npos);
  }

  Node as_code(const Node& argument) const {
    if (!is_field(argument)) return argument;
    std::string escaped;
    for (const char c : argument.text) escaped += fmt::format("\\{:03}", static_cast<uint8_t>(c));
    return Node::scalar(fmt::format("t['{}']", escaped), argument.place);
  }

  FieldType column_type(const Node& argument) {
    return is_field(argument) ? rows_.resolve(argument).type
                              : compile(argument, planning_.diagnostics()).formula.type;
  }

  FieldRef column_of(const Node& argument, const std::optional<Node>& condition) {
    if (is_field(argument) && !condition) return rows_.resolve(argument);
    FieldRef column = derive(as_code(argument), condition, planning_.diagnostics());
    column.name = argument.text;
    return column;
  }

  FieldRef derive(const Node& code, const std::optional<Node>& condition, Diagnostics& diagnostics) {
    const size_t number = derivation_.columns.size();
    Derivation::Column& column =
        derivation_.columns.emplace_back(Derivation::Column{compile(code, diagnostics)});
    if (condition) column.condition = compile(*condition, diagnostics);
    return {{code.text, column.value.formula.type},
            collect(rows_.widths, [&](size_t width) { return width + number; })};
  }

  /// Only the fields that it uses need be in every input, and their types are those that all inputs allow.
  Derivation::Expression compile(const Node& code, Diagnostics& diagnostics) const {
    Schema schema = rows_.schema;
    Derivation::Expression expression;
    Diagnostics said_again;
    for (const size_t position : lua::check_expression(code, label_, schema, said_again).parameters) {
      Field& field = schema.fields[position];
      field.type =
          expression.arguments.emplace_back(rows_.resolve(Node::scalar(field.name, code.place))).type;
    }
    expression.formula = lua::check_expression(code, label_, schema, diagnostics);
    return expression;
  }

  const Planning& planning_;
  const ComputedRows& rows_;
  Derivation& derivation_;
  std::string label_;
};

}  // namespace

OptionSpec compute_option(bool required) {
  return {.name = "compute",
          .type = OptionType::Map,
          .help =
              "Names, each with count(), count(x), sum(x), min(x), max(x), mean(x), stddev(x), distinct(x), "
              "min_by(x, y), max_by(x, y) or a percentile such as p99(x), of fields or Lua expressions. "
              "\"where CONDITION\" may follow.",
          .required = required};
}

std::vector<Computation> plan_computations(const Planning& planning, const ComputedRows& rows,
                                           Derivation& derivation) {
  const Node& compute = planning.options().node("compute");
  ComputePlanner planner(planning, rows, derivation);
  std::vector<Computation> computations;
  computations.reserve(compute.keys.size());
  for (size_t i = 0; i < compute.keys.size(); ++i)
    computations.push_back(planner.plan(compute.keys[i].text, compute.items[i]));
  return computations;
}

}  // namespace storm
