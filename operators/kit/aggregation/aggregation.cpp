#include "operators/kit/aggregation/aggregation.h"

#include <fmt/core.h>

#include <algorithm>

#include "operators/kit/aggregation/totalling.h"

namespace storm {
namespace {

Schema partial_schema(const Aggregation& aggregation) {
  Schema schema{{aggregation.by.begin(), aggregation.by.end()}};
  for (const Computation& computation : aggregation.computations) {
    schema.fields.push_back({fmt::format("({} so far)", computation.result.name)});
  }
  if (aggregation.gathering.may_be_late()) schema.fields.push_back({"(tuples)", FieldType::Int});
  if (aggregation.gathering.windowed()) add_window_fields(schema);
  return schema;
}

Keying::Fold fold_of(Function function) {
  if (function == Function::Min) return Keying::Fold::Min;
  if (function == Function::Max) return Keying::Fold::Max;
  const bool adds = function == Function::Count || function == Function::Weigh || function == Function::Sum;
  return adds ? Keying::Fold::Sum : Keying::Fold::Other;
}

/// The aggregation as its combiners do it: from tuples, also counting them if they may turn out late.
Aggregation for_combiner(Aggregation aggregation) {
  std::ranges::fill(aggregation.gathering.feeds, Gathering::Feed::Tuples);
  if (aggregation.gathering.may_be_late()) aggregation.computations.emplace_back();
  return aggregation;
}

/// Sessions hold rows until it is their turn, and need only these fields of them.
void read_only_what_counts(Aggregation& aggregation) {
  for (Side& side : aggregation.gathering.keyed.sides) {
    side.reads.assign(side.reads.size() + aggregation.derivation.columns.size(), false);
    for (const FieldRef& field : aggregation.by) side.reads[field.positions[side.input]] = true;
    for (const Computation& computation : aggregation.computations) {
      if (computation.taken()) side.reads[computation.taken()->positions[side.input]] = true;
    }
  }
}

}  // namespace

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
  const Gathering& gathering = aggregation.gathering;
  const Schema& input = planning.main_input().schema;
  if (gathering.inherits_windows)
    std::erase_if(aggregation.by,
                  [&](const FieldRef& field) { return input.find(field.name) < kWindowFields; });
  read_only_what_counts(aggregation);

  BoltPlan bolt{.streams = {planning.stream({}, aggregation.by)},
                .traits = {.keeps = Keeps::State,
                           .rescales = Rescales::ByMerging,
                           .depends_on = aggregation.derivation.varies() ? DependsOn::TasksAndOrder
                                                                         : DependsOn::Nothing,
                           .rejects = !aggregation.derivation.columns.empty()},
                .keying = aggregation.keying()};
  for (const Computation& computation : aggregation.computations) {
    bolt.streams[0].schema.fields.push_back(computation.result);
    bolt.traits.rejects = bolt.traits.rejects || computation.may_reject();
  }
  if (gathering.window) apply_window(*gathering.window, planning, bolt);
  if (!gathering.windowed()) bolt.awaited = planning.await_all(R"(give it a "window")");
  if (gathering.inherits_windows) add_window_fields(bolt.streams[0].schema, input.fields.front().zone);

  if (std::ranges::count(gathering.feeds, Gathering::Feed::Signals) > 0)
    bolt.combine_obstacle = "a signal could not clear what its senders still hold";
  if (gathering.has_sessions())
    bolt.combine_obstacle = "only all the tuples of a key tell where its sessions end";
  if (gathering.has_sessions() && aggregation.top)
    planning.error("top", R"("top" cannot go with "gap", since each session has one key)",
                   "rank the sessions in a ranker with a window of its own");
  const Schema partial = partial_schema(aggregation);
  bolt.combiner = {partial, combining_tasks(for_combiner(aggregation))};
  for (size_t index = 0; index < gathering.feeds.size(); ++index) {
    if (gathering.feeds[index] != Gathering::Feed::Partials) continue;
    for (size_t i = 0; i < aggregation.by.size(); ++i)
      aggregation.by[i].positions[index] = partial.first() + i;
  }
  bolt.make = [shared = std::make_shared<const Aggregation>(std::move(aggregation))](Context& context) {
    return make_gathering_bolt(shared->gathering, std::make_unique<Totalling>(*shared, context), context);
  };
  return bolt;
}

}  // namespace storm
