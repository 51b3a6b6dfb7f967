#include <algorithm>
#include <numeric>

#include "engine/api/registry.h"

namespace storm {
namespace {

class CountOne final : public Bolt {
 public:
  CountOne(const FieldRef& field, Context& /*context*/) : field_(field) {}

  Coroutine process(Rows rows, Output& out) override {
    parents_.resize(rows.size());
    std::iota(parents_.begin(), parents_.end(), 0);
    const NewRows added = out.stream().extend(rows.size());
    added.inherit(rows, parents_, {&field_, 1}, 0);
    std::ranges::fill(added.column(1), Value::of_int(1));
    return {};
  }

 private:
  const FieldRef& field_;
  Buffer<uint32_t> parents_;
};

BoltPlan plan_count_one(const Planning& planning) {
  const FieldRef field = planning.field_or_first("field");
  return {.make = tasks_of<CountOne>(field),
          .streams = {planning.stream({{"word", field.type}, {"count", FieldType::Int}})},
          .emits = Emits::PerRow};
}

}  // namespace

OperatorSpec count_one_operator() {
  return {.name = "count-one",
          .summary = "Emits a field as word, with a count of 1 for a later step to add up.",
          .options = {{.name = "field", .type = OptionType::Field, .help = "By default the first."}},
          .example = R"(spouts:
  - {id: words, type: values, options: {fields: [text], rows: [to, be, to]}}
bolts:
  - {id: ones, type: count-one}
streams:
  - {from: words, to: ones}
)",
          .plan = plan_count_one,
          .is_stand_in = true};
}

}  // namespace storm
