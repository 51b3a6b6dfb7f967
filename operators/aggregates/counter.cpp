#include "engine/api/registry.h"
#include "operators/kit/aggregation/totalling.h"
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
        store_({[&config] { return std::make_unique<Totals>(config.computations); },
                std::bind_front(&KeyColumns::is_key, &key_),
                [this](Heir& heir, const Value& key, std::string_view /*saved*/) {
                  return key_.is_inherited(heir, key);
                }},
               task_memory(config.gathering.keyed.memory, context), context),
        row_(key_.width() + 1) {}

  Coroutine process(Rows rows, Output& out) override {
    if (config_.gathering.is_cleared_by(rows)) store_.clear();
    if (config_.gathering.feeds[rows.input()] == Gathering::Feed::Signals) return {};
    const std::span<const Value> keys = key_.of(rows);
    look_alikes_.show(keys);
    ids_.resize(rows.size());
    StateTable& table = store_.recall(keys, ids_.data());
    for (size_t row = 0; row < rows.size(); ++row) count(rows, row, table, out.stream());
    store_.make_room();
    return {};
  }

  void prepare_to_save() override { store_.prepare_to_save(); }
  void save(StateWriter& state) override { store_.save(state); }

  void restore(StateReader& state) override {
    if (state.version() > 1) return store_.restore(state);
    StateTable& table = store_.table({});
    read_version_1_totals(state, key_, table);
    for (uint32_t id = 0; id < table.size(); ++id) table.keep_until(id, kAfterAllTime);
  }

 private:
  void count(const Rows& rows, size_t row, StateTable& table, Emitter& stream) {
    if (reject_objectionable(config_.computations, rows, row, context_)) return;
    const std::optional<FieldRef>& weight = config_.computations.front().field;
    const uint32_t id = ids_[row];
    Aggregator& counts = table.states<Totals>().aggregator(0);
    counts.add(weight ? rows.column(*weight).subspan(row, 1) : std::span<const Value>(), {&id, 1});
    table.keep_until(id, kAfterAllTime);
    key_.split(table.key(id), row_);
    row_.back() = counts.result(id);
    stream.emit(row_, rows.origin(row));
  }

  const Aggregation& config_;
  Context& context_;
  KeyColumns key_;
  LookAlikes look_alikes_;
  KeyedStore store_;
  Buffer<uint32_t> ids_;
  std::vector<Value> row_;
};

BoltPlan plan_running(const Planning& planning, const Aggregation& counting) {
  for (const std::string option : {"top", "window"}) {
    if (!planning.options().has(option) || planning.options().node(option).text == "none") continue;
    planning.error(option,
                   '"' + option + R"(" cannot go with "running", which emits a count after every tuple)");
  }

  const bool weighs = counting.computations.front().field.has_value();
  StreamSpec stream = planning.stream({}, counting.by);
  stream.schema.fields.push_back(counting.computations.front().result);
  stream.schema.running = true;
  return {.make = tasks_of<RunningCounter>(counting),
          .streams = {stream},
          .traits = {.keeps = Keeps::State,
                     .rescales = Rescales::ByKey,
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
      .gathering = Gathering(planning, options.flag("running")),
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
                   .fallback = "false"},
                  memory_option()},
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
