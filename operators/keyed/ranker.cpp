#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/api/registry.h"
#include "engine/data/encoding.h"
#include "engine/data/text.h"
#include "operators/sorting/top_records.h"

namespace storm {
namespace {

struct RankerConfig {
  std::vector<FieldRef> fields;
  FieldRef order_by;
  std::vector<FieldRef> by;
  size_t top;
  bool with_rank;
  bool windowed;
};

/// Numeric text ranks as its number, and empty text last, as null does.
Value rank_value(const Value& value) {
  if (!value.is_text()) return value;
  return value.as_text().empty() ? Value() : number_in(value).value_or(value);
}

class Ranker final : public Bolt {
 public:
  Ranker(const RankerConfig& config, Context& /*context*/) : config_(config) {}

  Work process(Rows rows, Output& /*out*/) override {
    const std::span<const Value> values = rows.column(config_.order_by);
    std::string group;
    std::string order;
    std::string packed;
    for (size_t row = 0; row < rows.size(); ++row) {
      group.clear();
      const int64_t end = config_.windowed ? rows.column(1)[row].as_int() : kAfterAllTime;
      if (config_.windowed) append_sort_key(group, rows.column(0)[row]);
      for (const FieldRef& field : config_.by) append_sort_key(group, rows.column(field)[row]);
      TopRecords& top = windows_[end].try_emplace(group, config_.top).first->second;
      order.clear();
      append_sort_key(order, rank_value(values[row]), Direction::Descending);
      if (!top.admits(order)) continue;
      packed.clear();
      for (const FieldRef& field : config_.fields) {
        if (field.name != config_.order_by.name) append_sort_key(order, rows.column(field)[row]);
        pack(packed, rows.column(field)[row]);
      }
      append_sort_key(order, values[row]);
      top.add(order, packed);
    }
    return {};
  }

  Work advance(Watermark watermark, Output& out) override {
    while (!windows_.empty() && windows_.begin()->first <= watermark.closed) {
      for (auto& [group, top] : windows_.begin()->second) co_await emit_ranking(top.take_sorted(), out);
      windows_.erase(windows_.begin());
    }
  }

  Work finish(Output& out) override { return advance({kAfterAllTime}, out); }

  bool holds_rows() const override { return !windows_.empty(); }

  void save(StateWriter& state) override {
    state.put_count(windows_.size());
    for (const auto& [end, groups] : windows_) {
      state.put_int(end);
      state.put_count(groups.size());
      for (const auto& [group, top] : groups) {
        state.put_bytes(group);
        state.put_count(top.records().size());
        for (const auto& [order, packed] : top.records()) {
          state.put_bytes(order);
          state.put_bytes(packed);
        }
      }
    }
  }

  void restore(StateReader& state) override {
    for (size_t windows = state.length(); windows > 0; --windows) {
      std::map<std::string, TopRecords>& groups = windows_[state.integer()];
      for (size_t count = state.length(); count > 0; --count)
        restore_ranking(state, groups.try_emplace(std::string(state.bytes()), config_.top).first->second);
    }
  }

 private:
  void restore_ranking(StateReader& state, TopRecords& top) const {
    for (size_t count = state.length(); count > 0; --count) {
      const std::string_view order = state.bytes();
      const std::string_view packed = state.bytes();
      ByteReader row(packed);
      for (size_t field = 0; field < config_.fields.size(); ++field) row.field();
      ByteReader::require(row.empty());
      top.add(order, packed);
    }
  }

  Work emit_ranking(std::vector<TopRecords::Record> records, Output& out) const {
    std::vector<Value> row;
    for (size_t i = 0; i < records.size(); ++i) {
      row.clear();
      for (std::string_view packed = records[i].second; !packed.empty();) row.push_back(unpack(packed));
      if (config_.with_rank) row.push_back(Value::of_int(static_cast<int64_t>(i) + 1));
      out.stream().emit(row);
      co_await out.room();
    }
  }

  const RankerConfig& config_;
  /// By the end of the window, then by the sort key of its start and the group.
  std::map<int64_t, std::map<std::string, TopRecords>> windows_;
};

Blueprint plan_ranker(const Planning& planning) {
  const Options& options = planning.options();
  const RankerConfig config{.fields = planning.all_fields(),
                            .order_by = planning.field(options.node("order-by")),
                            .by = planning.fields("by"),
                            .top = static_cast<size_t>(options.integer("top")),
                            .with_rank = options.has("rank-field"),
                            .windowed = planning.input_is_windowed()};
  for (const Input& input : planning.inputs()) {
    if (!input.schema.running) continue;
    planning.diagnostics().error(
        input.place,
        fmt::format("{} emits running counts, so a key would be ranked once for each", quote(input.from)),
        "give the counter a window in place of running");
  }
  StreamSpec stream = planning.stream({}, config.fields);
  stream.schema.windowed = config.windowed;
  if (config.with_rank) stream.schema.fields.push_back({options.text("rank-field"), FieldType::Int});
  return {.make_bolt = tasks_of<Ranker>(config),
          .streams = {stream},
          .keying = Keying{.key = config.by,
                           .result = Keying::Result::Ranking,
                           .top = config.top,
                           .top_by = config.order_by.name},
          .depends_on_tasks = config.with_rank,
          .keeps = Keeps::State};
}

}  // namespace

OperatorSpec ranker_operator() {
  return {.name = "ranker",
          .summary =
              "Emits its top input rows, largest first and ties by the other fields, when its input or each "
              "of its windows ends.",
          .options = {{.name = "order-by",
                       .type = OptionType::Field,
                       .help = "The field to rank by. Numeric text ranks by its value.",
                       .fallback = "count"},
                      {.name = "top",
                       .type = OptionType::Integer,
                       .help = "How many rows to keep.",
                       .fallback = "10",
                       .least = 1},
                      {.name = "by",
                       .type = OptionType::Fields,
                       .help = "Rank each group with these fields by itself."},
                      {.name = "rank-field", .help = "Add a last field of this name with 1, 2, …"}},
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
