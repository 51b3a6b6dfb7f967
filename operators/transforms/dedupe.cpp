#include "engine/api/registry.h"
#include "operators/kit/formats/whole_records.h"
#include "operators/kit/state/key_columns.h"
#include "operators/kit/state/keyed_bolt.h"
#include "operators/kit/state/time_options.h"

namespace storm {
namespace {

struct DedupeConfig {
  KeyedPlan keyed;
  std::vector<FieldRef> fields;
  std::vector<FieldRef> by;
  /// Absent if a key is kept for ever.
  std::optional<int64_t> within;
  /// With no `by` on an open stream, the key is the whole record.
  bool by_record = false;
};

class Dedupe final : public KeyedBolt {
 public:
  Dedupe(const DedupeConfig& config, Context& context)
      : KeyedBolt(config.keyed,
                  {[] { return std::make_unique<NoStates>(); },
                   [this](const Value& key) { return records_ ? key.kind() == Kind::Map : key_.is_key(key); },
                   [this](Heir& heir, const Value& key, std::string_view /*saved*/) {
                     return key_.is_inherited(heir, key);
                   }},
                  context),
        config_(config),
        key_(config.by) {
    if (config.by_record)
      records_.emplace(std::vector<Field>(config.fields.begin(), config.fields.end()),
                       WholeRecords::Decoded::Typed);
  }

 private:
  std::span<const Value> keys_of(const Rows& rows, size_t /*side*/) override {
    if (!records_) return key_.of(rows);
    const auto columns =
        collect(config_.fields, [&](const FieldRef& field) { return rows.column(field).data(); });
    maps_.clear();
    map_bytes_ = {};
    for (size_t row = 0; row < rows.size(); ++row)
      maps_.push_back(map_bytes_.keep(records_->as_map(columns, row)));
    return maps_;
  }

  Coroutine take(const Rows& rows, size_t /*side*/, std::span<const uint32_t> ids, Output& out) override {
    const int64_t expiry = config_.within ? now() + *config_.within - 1 : kAfterAllTime;
    passed_.clear();
    for (uint32_t row = 0; row < ids.size(); ++row) {
      if (table().expiry(ids[row]) >= now()) continue;
      table().keep_until(ids[row], expiry);
      passed_.push_back(row);
    }
    out.stream().pass_on(rows, passed_, config_.fields);
    return {};
  }

  const DedupeConfig& config_;
  KeyColumns key_;
  std::optional<WholeRecords> records_;
  std::vector<Value> maps_;
  TextStore map_bytes_;
  std::vector<uint32_t> passed_;
};

BoltPlan plan_dedupe(const Planning& planning) {
  const Options& options = planning.options();
  const std::optional<WindowSpec> order = plan_time_order(planning);
  const std::vector<FieldRef> fields = planning.all_fields();
  const StreamSpec stream = planning.passed_stream({fields.begin(), fields.end()});
  DedupeConfig config{.keyed = {.sides = Side::of_inputs(planning),
                                .time = order ? order->time : std::nullopt,
                                .memory = plan_memory(planning)},
                      .fields = fields,
                      .by = options.has("by") ? planning.fields("by") : fields,
                      .within = read_milliseconds(
                          planning, options.has("within") ? &options.node("within") : nullptr, "within", 1)};
  if (!options.has("by") && stream.schema.is_open()) {
    planning.demand_whole();
    config.by_record = true;
    config.by.clear();
  }
  for (Side& side : config.keyed.sides) side.keeps_windows = stream.schema.windowed;
  BoltPlan bolt{.make = tasks_of<Dedupe>(config),
                .streams = {stream},
                .traits = {.keeps = Keeps::State, .rescales = Rescales::ByKey},
                .emits = order ? Emits::Delayed : Emits::PerRow,
                .keying = Keying{.key = config.by, .result = Keying::Result::Sequence},
                .needs_order = !order};
  if (order) apply_time(*order, planning, bolt);
  return bolt;
}

}  // namespace

OperatorSpec dedupe_operator() {
  std::vector<OptionSpec> options = {
      {.name = "by",
       .type = OptionType::Fields,
       .help = "The key; by default all fields.",
       .may_change = true},
      {.name = "within",
       .type = OptionType::Period,
       .help = "How long a tuple that was passed keeps others out; by default for ever."}};
  std::ranges::move(time_options(), std::back_inserter(options));
  options.push_back(memory_option());
  return {.name = "dedupe",
          .summary = "Passes a tuple on unless one with its key was passed before.",
          .options = std::move(options),
          .example = R"(spouts:
  - {id: alerts, type: values, options: {fields: [host, alert], rows: [[a, disk], [b, load], [a, disk]]}}
bolts:
  - {id: once, type: dedupe}
streams:
  - {from: alerts, to: once}
)",
          .plan = plan_dedupe};
}

}  // namespace storm
