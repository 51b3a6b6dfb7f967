#include <fmt/core.h>

#include <numeric>

#include "engine/api/registry.h"
#include "engine/data/encoding.h"
#include "engine/data/errors.h"
#include "engine/data/text.h"
#include "operators/keyed/key_columns.h"
#include "operators/keyed/key_table.h"
#include "operators/sorting/top_records.h"

namespace storm {
namespace {

using namespace std::chrono_literals;

constexpr Duration kCombinerDelay = 100ms;
constexpr size_t kCombinerBytes = 4 * kMiB;
/// Rows are counted in steps whose key numbers stay in the nearest cache.
constexpr size_t kStepRows = 1024;

struct Config {
  std::vector<FieldRef> by;
  /// By input: the position of what each row adds, if that is not 1.
  std::vector<std::optional<size_t>> weights;
  std::vector<bool> signals;
  FieldRef action;
  std::optional<size_t> top;
  bool running = false;
  /// It is a combiner, which emits what it has every little while.
  bool partial = false;
};

class Counter final : public Bolt {
 public:
  Counter(const Config& config, Context& context)
      : config_(config), context_(context), key_(config.by), row_(config.by.size() + 1) {}

  Work process(Rows rows, Output& out) override {
    if (config_.signals[rows.input()]) {
      obey(rows);
      return {};
    }
    for (size_t done = 0; done < rows.size(); done += kStepRows)
      count(rows.part(done, kStepRows), out.stream());
    if (!config_.partial) return {};
    if (!flush_at_) flush_at_ = context_.now() + kCombinerDelay;
    return table_.bytes() >= kCombinerBytes ? emit_counts(out) : Work();
  }

  std::optional<Instant> alarm() const override { return flush_at_; }
  bool holds_rounds() const override { return flush_at_.has_value(); }

  Work wake(Output& out) override {
    flush_at_.reset();
    return emit_counts(out);
  }

  Work finish(Output& out) override { return config_.running ? Work() : emit_counts(out); }

 private:
  void obey(const Rows& rows) {
    for (const Value& action : rows.column(config_.action)) {
      if (action.is_text() && action.as_text() == "refreshCache") clear();
    }
  }

  void clear() {
    table_ = {};
    counts_.clear();
  }

  void count(const Rows& rows, Emitter& stream) {
    const std::span<const Value> keys = key_.of(rows);
    const std::optional<size_t> weights = config_.weights[rows.input()];
    if (!weights && !config_.running) {
      table_.intern(keys, ids_.data());
      counts_.resize(table_.size(), 0);
      int64_t* counts = counts_.data();
      for (const uint32_t id : std::span(ids_).first(rows.size())) ++counts[id];
      return;
    }
    for (size_t row = 0; row < rows.size(); ++row) {
      const std::optional<int64_t> weight = weights ? weight_of(rows, *weights, row) : 1;
      if (!weight) continue;
      const uint32_t id = table_.intern(keys[row]);
      counts_.resize(table_.size(), 0);
      if (__builtin_add_overflow(counts_[id], *weight, &counts_[id])) {
        throw RunError(fmt::format("a count in {} overflows 64 bits, at {}", quote(context_.component_id()),
                                   quote(rows.record(row))));
      }
      if (config_.running) stream.emit(result(id), rows.origin(row));
    }
  }

  std::optional<int64_t> weight_of(const Rows& rows, size_t column, size_t row) {
    const Value& value = rows.column(column)[row];
    if (value.is_null() || (value.is_text() && value.as_text().empty())) return 0;
    const Value number = as_key(number_in(value).value_or(value));
    if (number.is_int()) return number.as_int();
    context_.reject({rows.origin(row), rows.record(row),
                     fmt::format("the weight {} is no whole number", describe(value))});
    return std::nullopt;
  }

  std::span<const Value> result(uint32_t id) {
    key_.split(table_.keys()[id], row_);
    row_.back() = Value::of_int(counts_[id]);
    return row_;
  }

  /// The keys to emit: all, or the largest in order.
  Buffer<uint32_t> chosen() {
    Buffer<uint32_t> ids;
    if (!config_.top) {
      ids.resize(table_.size());
      std::iota(ids.begin(), ids.end(), 0);
      return ids;
    }
    TopRecords top(*config_.top);
    std::string order;
    std::string payload;
    for (uint32_t id = 0; id < table_.size(); ++id) {
      order.clear();
      append_sort_key(order, Value::of_int(counts_[id]), Direction::Descending);
      if (!top.admits(order)) continue;
      for (const Value& field : result(id).first(key_.width())) append_sort_key(order, field);
      payload.clear();
      pack(payload, Value::of_int(id));
      top.add(order, payload);
    }
    for (const auto& record : top.take_sorted()) {
      std::string_view bytes = record.second;
      ids.push_back(static_cast<uint32_t>(unpack(bytes).as_int()));
    }
    return ids;
  }

  Work emit_counts(Output& out) {
    const Buffer<uint32_t> ids = chosen();
    for (const uint32_t id : ids) {
      out.stream().emit(result(id));
      if (out.full()) co_await out.room();
    }
    clear();
  }

  const Config& config_;
  Context& context_;
  KeyColumns key_;
  KeyTable table_;
  Buffer<int64_t> counts_;
  std::array<uint32_t, kStepRows> ids_{};
  std::vector<Value> row_;
  std::optional<Instant> flush_at_;
};

Blueprint plan(const Planning& planning) {
  const Options& options = planning.options();
  Config config{.by = options.has("by") ? planning.fields("by") : std::vector{planning.field_or_first("by")},
                .action = planning.signal_field("action"),
                .top = options.optional_count("top"),
                .running = options.flag("running")};
  const std::optional<FieldRef> weight =
      options.has("weight") ? std::optional(planning.field(options.node("weight"))) : std::nullopt;
  if (config.running && config.top)
    planning.error("top", R"("top" cannot go with "running", which emits every count)");

  std::vector<Field> fields(config.by.begin(), config.by.end());
  fields.push_back({"count", FieldType::Int});
  Blueprint blueprint{.streams = {planning.stream(fields)},
                      .keying = Keying{.key = config.by, .top = config.top, .merges = weight.has_value()},
                      .rejects = weight.has_value(),
                      .passes_origins = config.running,
                      .depends_on_order = config.running && weight};
  blueprint.streams[0].schema.running = config.running;
  if (config.running) blueprint.combine_obstacle = "it is running, so it emits after every tuple";
  for (const Input& input : planning.inputs()) {
    config.weights.push_back(weight ? std::optional(weight->positions[config.weights.size()]) : std::nullopt);
    config.signals.push_back(input.signals);
    if (input.signals) blueprint.combine_obstacle = "a signal could not clear what its senders still hold";
  }

  Config combiner = config;
  combiner.partial = true;
  combiner.top.reset();
  blueprint.combiner = {{fields}, tasks_of<Counter>(std::move(combiner))};
  for (size_t input = 0; input < planning.inputs().size(); ++input) {
    if (!planning.inputs()[input].combined) continue;
    for (size_t i = 0; i < config.by.size(); ++i) config.by[i].positions[input] = i;
    config.weights[input] = config.by.size();
  }
  blueprint.make_bolt = tasks_of<Counter>(std::move(config));
  return blueprint;
}

}  // namespace

OperatorSpec counter_operator() {
  return {
      .name = "counter",
      .summary =
          "Counts tuples by key, and emits the key and count when its input ends. On the stream signals, "
          "the action refreshCache clears it.",
      .options = {{.name = "by", .type = OptionType::Fields, .help = "The key; by default the first field."},
                  {.name = "weight",
                   .type = OptionType::Field,
                   .help = "A field of whole numbers to add up in place of 1."},
                  {.name = "top",
                   .type = OptionType::Integer,
                   .help = "Emit only each task's largest counts, ties by key.",
                   .least = 1},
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
      .plan = plan};
}

}  // namespace storm
