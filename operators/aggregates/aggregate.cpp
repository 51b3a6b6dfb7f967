#include "engine/api/registry.h"
#include "operators/kit/aggregation/aggregation.h"
#include "operators/kit/aggregation/compute_option.h"

namespace storm {
namespace {

BoltPlan plan_aggregate(const Planning& planning) {
  const auto resolve = [&](const Node& name) { return planning.field(name); };
  Aggregation aggregation{.gathering = Gathering(planning),
                          .by = planning.fields("by"),
                          .inputs = collect(planning.inputs(), &Input::schema)};
  aggregation.computations = plan_computations(
      planning, {planning.main_input().schema, resolve, collect(aggregation.inputs, &Schema::size)},
      aggregation.derivation);
  return plan_aggregation(planning, std::move(aggregation));
}

}  // namespace

OperatorSpec aggregate_operator() {
  return {.name = "aggregate",
          .summary =
              "Computes counts, sums, extremes, means and percentiles by key, and emits them when its input "
              "or a window ends.",
          .options = {{.name = "by",
                       .type = OptionType::Fields,
                       .help = "The key; by default all rows are one group.",
                       .may_change = true},
                      compute_option(true),
                      window_option(),
                      memory_option()},
          .example = R"yaml(spouts:
  - id: sales
    type: values
    options:
      fields: [shop, price]
      rows: [[north, "0.10"], [north, "0.20"], [south, "5"]]
bolts:
  - id: totals
    type: aggregate
    options:
      by: shop
      compute: {sales: count(), revenue: sum(price)}
streams:
  - {from: sales, to: totals}
)yaml",
          .plan = plan_aggregate};
}

}  // namespace storm
