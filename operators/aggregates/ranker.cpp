#include <fmt/core.h>

#include "engine/api/registry.h"
#include "engine/base/text.h"
#include "operators/kit/ranking/ranking.h"
#include "operators/kit/sort/sort_option.h"

namespace storm {
namespace {

std::vector<SortName> plan_order(const Planning& planning) {
  const Options& options = planning.options();
  if (!options.has("sort")) return {{options.node("order-by"), Direction::Descending}};
  if (options.is_written("order-by"))
    planning.error("sort", R"("sort" takes the place of "order-by", so leave one out)");
  std::vector<SortName> names = sort_names(planning);
  if (names.empty()) planning.error("sort", R"("sort" names no field)");
  return names;
}

/// Adds the order to the plan, and gives it in words.
std::string plan_sort(const Planning& planning, RankingPlan& plan) {
  std::vector<std::string> words;
  for (const auto& [name, direction] : plan_order(planning)) {
    const auto found = std::ranges::find(plan.fields, planning.field(name).name, &Field::name);
    if (found != plan.fields.end()) {
      plan.sort.push_back({static_cast<size_t>(found - plan.fields.begin()), direction});
    } else if (planning.main_input().schema.find(name.text)) {
      planning.diagnostics().error(name.place,
                                   fmt::format("the bounds of its own window replace {}", quote(name.text)),
                                   "copy it to another field in a map before it");
    }
    words.push_back(direction == Direction::Descending ? name.text : name.text + " ascending");
  }
  return join(words);
}

/// False if `by` names a bound of the input's windows, and a window of its own replaces those.
bool keeps_key_fields(const RankingPlan& plan) {
  return std::ranges::all_of(plan.by, [&](const FieldRef& field) {
    return std::ranges::count(plan.fields, field.name, &Field::name) > 0;
  });
}

BoltPlan plan_ranker(const Planning& planning) {
  const Options& options = planning.options();
  RankingPlan plan{.gathering = Gathering(planning),
                   .fields = planning.all_fields(),
                   .by = planning.fields("by"),
                   .limit = {static_cast<size_t>(options.integer("top")), options.text("ties") == "keep"},
                   .with_rank = options.has("rank-field")};
  const Gathering& gathering = plan.gathering;
  if (gathering.window)
    plan.fields.erase(plan.fields.begin(),
                      plan.fields.begin() + static_cast<ptrdiff_t>(planning.main_input().schema.first()));
  const std::string order = plan_sort(planning, plan);
  for (const Input& input : planning.inputs()) {
    if (!input.schema.running) continue;
    planning.diagnostics().error(
        input.place,
        fmt::format("{} emits running counts, so a key would be ranked once for each", quote(input.from)),
        "give the counter a window in place of running");
  }

  StreamSpec stream = planning.stream({}, plan.fields);
  stream.schema.windowed = gathering.inherits_windows;
  if (plan.with_rank) stream.schema.fields.push_back({options.text("rank-field"), FieldType::Int});
  const auto is_untyped = [&](const RankedField& field) {
    return may_hold_untyped_text(plan.fields[field.position].type);
  };
  BoltPlan bolt{.streams = {stream},
                .traits = {.keeps = Keeps::State,
                           .rescales = keeps_key_fields(plan) ? Rescales::ByMerging : Rescales::No,
                           .depends_on = plan.with_rank ? DependsOn::Tasks : DependsOn::Nothing,
                           .rejects = std::ranges::any_of(plan.sort, is_untyped)},
                .keying = Keying{.key = plan.by,
                                 .result = Keying::Result::Ranking,
                                 .top = plan.limit.top,
                                 .top_by = order,
                                 .keeps_ties = plan.limit.keeps_ties}};
  if (gathering.window) apply_window(*gathering.window, planning, bolt);
  if (!gathering.windowed())
    bolt.awaited = planning.await_all(R"(give it or a counter before it a "window")");
  bolt.make = [shared = std::make_shared<const RankingPlan>(std::move(plan))](Context& context) {
    return make_gathering_bolt(shared->gathering, std::make_unique<Ranking>(*shared, context), context);
  };
  return bolt;
}

}  // namespace

OperatorSpec ranker_operator() {
  return {
      .name = "ranker",
      .summary =
          "Emits its top input rows, largest first and ties by the other fields, when its input or a window "
          "ends.",
      .options =
          {{.name = "order-by",
            .type = OptionType::Field,
            .help = "The field to rank by. Untyped text ranks as the number that it spells, and nulls last.",
            .fallback = "count"},
           {.name = "sort",
            .type = OptionType::Fields,
            .help =
                "In place of order-by: several fields, with - before each descending one. Nulls rank last."},
           {.name = "top",
            .type = OptionType::Integer,
            .help = "How many rows to keep.",
            .fallback = "10",
            .least = 1},
           {.name = "ties",
            .type = OptionType::Choice,
            .help =
                "With keep, also emit the rows that equal the last of the top in what they are ranked by.",
            .fallback = "cut",
            .choices = {"cut", "keep"}},
           {.name = "by", .type = OptionType::Fields, .help = "Rank each group with these fields by itself."},
           {.name = "rank-field", .help = "Add a last field of this name with 1, 2, …"},
           window_option(),
           memory_option()},
      .example = R"(spouts:
  - {id: scores, type: values, options: {fields: [team, goals], rows: [[red, 2], [blue, 5], [green, 3]]}}
bolts:
  - {id: best, type: ranker, options: {order-by: goals, top: 2, rank-field: place}}
streams:
  - {from: scores, to: best}
)",
      .plan = plan_ranker};
}

}  // namespace storm
