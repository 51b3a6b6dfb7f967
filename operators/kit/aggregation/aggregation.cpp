#include "operators/kit/aggregation/aggregation.h"

#include <fmt/core.h>

#include <algorithm>

namespace storm {
namespace {

Schema partial_schema(const Aggregation& aggregation) {
  Schema schema{{aggregation.by.begin(), aggregation.by.end()}};
  for (const Computation& computation : aggregation.computations) {
    schema.fields.push_back({fmt::format("({} so far)", computation.result.name)});
  }
  if (aggregation.may_be_late()) schema.fields.push_back({"(tuples)", FieldType::Int});
  if (aggregation.windowed()) add_window_fields(schema);
  return schema;
}

Aggregation::Feed feed_of(const Input& input) {
  if (input.signals) return Aggregation::Feed::Signals;
  return input.combined ? Aggregation::Feed::Partials : Aggregation::Feed::Tuples;
}

Keying::Fold fold_of(Function function) {
  if (function == Function::Min) return Keying::Fold::Min;
  if (function == Function::Max) return Keying::Fold::Max;
  const bool adds = function == Function::Count || function == Function::Weigh || function == Function::Sum;
  return adds ? Keying::Fold::Sum : Keying::Fold::Other;
}

/// The aggregation as its combiners do it: from tuples, also counting them if they may turn out late.
Aggregation for_combiner(Aggregation aggregation) {
  std::ranges::fill(aggregation.feeds, Aggregation::Feed::Tuples);
  if (aggregation.may_be_late()) aggregation.computations.emplace_back();
  return aggregation;
}

}  // namespace

void Aggregation::read_inputs(const Planning& planning) {
  for (const Input& input : planning.inputs()) feeds.push_back(feed_of(input));
  action = planning.signal_field("action");
}

Keying Aggregation::keying() const {
  Keying keying{.key = by, .top = top, .top_by = top ? computations.front().result.name : ""};
  for (const Computation& computation : computations) {
    const Keying::Fold fold = fold_of(computation.function);
    keying.merged_by[computation.result.name] = fold;
    if (computation.field && computation.function != Function::Count && fold != Keying::Fold::Other) {
      keying.merges.emplace(computation.field->name, fold);
    }
  }
  return keying;
}

BoltPlan plan_aggregation(const Planning& planning, Aggregation aggregation) {
  aggregation.window = plan_window(planning);
  aggregation.inherits_windows = !aggregation.window && planning.input_is_windowed();
  aggregation.read_inputs(planning);
  if (aggregation.inherits_windows) {
    const auto is_bound = [&](const FieldRef& field) {
      return planning.main_input().schema.find(field.name) < kWindowFields;
    };
    std::erase_if(aggregation.by, is_bound);
  }

  BoltPlan bolt{.streams = {planning.stream({}, aggregation.by)}, .keying = aggregation.keying()};
  for (const Computation& computation : aggregation.computations) {
    bolt.streams[0].schema.fields.push_back(computation.result);
    bolt.traits.rejects = bolt.traits.rejects || computation.is_picky();
  }
  if (aggregation.window) apply_window(*aggregation.window, bolt);
  if (!aggregation.windowed()) bolt.awaited = planning.await_all(R"(give it a "window")");
  if (aggregation.inherits_windows) add_window_fields(bolt.streams[0].schema);

  for (const Input& input : planning.inputs()) {
    if (input.signals) bolt.combine_obstacle = "a signal could not clear what its senders still hold";
  }
  const Schema partial = partial_schema(aggregation);
  bolt.combiner = {partial, combining_tasks(for_combiner(aggregation))};
  for (size_t input = 0; input < aggregation.feeds.size(); ++input) {
    if (aggregation.feeds[input] != Aggregation::Feed::Partials) continue;
    for (size_t i = 0; i < aggregation.by.size(); ++i)
      aggregation.by[i].positions[input] = partial.first() + i;
  }
  bolt.traits.keeps = Keeps::State;
  bolt.make = aggregating_tasks(std::move(aggregation));
  return bolt;
}

bool clears_totals(const Rows& signals, const FieldRef& action) {
  return std::ranges::any_of(signals.column(action), [](const Value& value) {
    return value.is_text() && value.as_text() == "refreshCache";
  });
}

}  // namespace storm
