#include "operators/kit/aggregation/aggregators.h"

#include "operators/kit/aggregation/aggregator_kinds.h"

namespace storm {
namespace {

bool orders_untyped_text(const Computation& computation) {
  return (computation.function == Function::Min || computation.function == Function::Max ||
          computation.picks_by_key()) &&
         computation.field && may_hold_untyped_text(computation.field->type);
}

}  // namespace

bool Computation::may_reject() const {
  return function == Function::Weigh || function == Function::Sum || function == Function::Mean ||
         function == Function::Percentile || function == Function::Deviation || orders_untyped_text(*this);
}

std::optional<std::string> Computation::objection(const Value& value) const {
  if (order) return order->objection(value);
  if (value.is_int() || !field || !may_reject()) return std::nullopt;
  const bool whole = function == Function::Weigh;
  const std::optional<Value> number = as_number(value);
  if (number && (!whole || number->is_null() || as_key(*number).is_int())) return std::nullopt;
  return fmt::format("{} is {}, not a {}number", quote(field->name), describe(value), whole ? "whole " : "");
}

std::vector<Computation> computations_of_task(std::span<const Computation> planned, Context& context) {
  std::vector<Computation> computations(planned.begin(), planned.end());
  for (Computation& computation : computations) {
    if (orders_untyped_text(computation)) computation.order = shared_order(computation.field->name, context);
  }

  return computations;
}

std::unique_ptr<Aggregator> make_aggregator(const Computation& computation) {
  using namespace aggregators;
  switch (computation.function) {
    case Function::Count:
    case Function::Weigh:
      return std::make_unique<Counts>(computation);
    case Function::Sum:
    case Function::Mean:
      return std::make_unique<StateByKey<SumState>>(computation);
    case Function::Min:
      return std::make_unique<StateByKey<ExtremeState<false>>>(computation);
    case Function::Max:
      return std::make_unique<StateByKey<ExtremeState<true>>>(computation);
    case Function::Distinct:
      return std::make_unique<StateByKey<DistinctState>>(computation);
    case Function::Deviation:
      return std::make_unique<StateByKey<DeviationState>>(computation);
    case Function::MinBy:
    case Function::MaxBy:
      return std::make_unique<StateByKey<PickState>>(computation);
    case Function::Percentile:
      break;
  }
  return std::make_unique<StateByKey<PercentileState>>(computation);
}

bool reject_objectionable(std::span<const Computation> computations, const Rows& rows, size_t row,
                          Context& context) {
  for (const Computation& computation : computations) {
    const auto cause =
        computation.field ? computation.objection(rows.column(*computation.field)[row]) : std::nullopt;
    if (!cause) continue;
    context.reject({rows.origin(row), rows.record(row), *cause});
    return true;
  }
  return false;
}

}  // namespace storm
