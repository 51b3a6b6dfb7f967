#include "engine/api/registry.h"
#include "operators/kit/aggregation/panes.h"
#include "operators/kit/state/look_alikes.h"

namespace storm {
namespace {

/// Emits a key's count after each of its tuples.
class RunningCounter final : public Bolt {
 public:
  RunningCounter(const Aggregation& config, Context& context)
      : config_(config),
        context_(context),
        key_(config.by),
        look_alikes_(config.by, context),
        totals_(config.computations),
        row_(key_.width() + 1) {}

  Coroutine process(Rows rows, Output& out) override {
    if (config_.feeds[rows.input()] != Aggregation::Feed::Signals) {
      const std::span<const Value> keys = key_.of(rows);
      const size_t known = totals_.size();
      for (size_t row = 0; row < rows.size(); ++row) count(rows, row, keys[row], out.stream());
      look_alikes_.show(totals_.keys().subspan(known));
    } else if (clears_totals(rows, config_.action)) {
      totals_ = Totals(config_.computations);
    }
    return {};
  }

  void save(StateWriter& state) override { totals_.save(state); }
  void restore(StateReader& state) override { totals_.restore(state, key_); }

 private:
  void count(const Rows& rows, size_t row, const Value& key, Emitter& stream) {
    if (reject_objectionable(config_.computations, rows, row, context_)) return;
    const std::optional<FieldRef>& weight = config_.computations.front().field;
    uint32_t id = 0;
    totals_.intern({&key, 1}, &id);
    totals_.aggregator(0).add(weight ? rows.column(*weight).subspan(row, 1) : std::span<const Value>(),
                              {&id, 1});
    key_.split(totals_.key(id), row_);
    row_.back() = totals_.aggregator(0).result(id);
    stream.emit(row_, rows.origin(row));
  }

  const Aggregation& config_;
  Context& context_;
  KeyColumns key_;
  LookAlikes look_alikes_;
  Totals totals_;
  std::vector<Value> row_;
};

BoltPlan plan_running(const Planning& planning, Aggregation counting) {
  for (const std::string option : {"top", "window"}) {
    if (!planning.options().has(option)) continue;
    planning.error(option,
                   '"' + option + R"(" cannot go with "running", which emits a count after every tuple)");
  }
  counting.read_inputs(planning);
  const bool weighs = counting.computations.front().field.has_value();
  StreamSpec stream = planning.stream({}, counting.by);
  stream.schema.fields.push_back(counting.computations.front().result);
  stream.schema.running = true;
  return {.make = tasks_of<RunningCounter>(counting),
          .streams = {stream},
          .traits = {.keeps = Keeps::State,
                     .depends_on = weighs ? DependsOn::Order : DependsOn::Nothing,
                     .rejects = weighs},
          .emits = Emits::PerRow,
          .keying = counting.keying(),
          .combine_obstacle = "it is running, so it emits after every tuple"};
}

BoltPlan plan_counter(const Planning& planning) {
  const Options& options = planning.options();
  Computation count{{"count", FieldType::Int}};
  if (options.has("weight")) count = {count.result, Function::Weigh, planning.field(options.node("weight"))};
  const Aggregation counting{
      .by = options.has("by") ? planning.fields("by") : std::vector{planning.field_or_first("by")},
      .computations = {count},
      .top = options.optional_count("top")};
  return options.flag("running") ? plan_running(planning, counting) : plan_aggregation(planning, counting);
}

}  // namespace

OperatorSpec counter_operator() {
  return {
      .name = "counter",
      .summary =
          "Counts tuples by key, and emits each key and count when its input or a window ends. On the stream "
          "signals, the action refreshCache clears it.",
      .options = {{.name = "by",
                   .type = OptionType::Fields,
                   .help = "The key; by default the first field.",
                   .may_change = true},
                  {.name = "weight",
                   .type = OptionType::Field,
                   .help = "A field of whole numbers to add up in place of 1."},
                  window_option(),
                  {.name = "top",
                   .type = OptionType::Integer,
                   .help = "Emit only each task's largest counts, ties by key.",
                   .least = 1,
                   .may_change = true},
                  {.name = "running",
                   .type = OptionType::Flag,
                   .help = "Emit the key's count after each tuple instead.",
                   .fallback = "false"}},
      .example = R"(spouts:
  - {id: words, type: values, options: {fields: [word], rows: [[to], [be], [or], [not], [to], [be]]}}
bolts:
  - {id: count, type: counter, options: {top: 2}}
streams:
  - {from: words, to: count}
)",
      .takes_signals = true,
      .plan = plan_counter};
}

}  // namespace storm
