#include <fmt/core.h>

#include <map>

#include "engine/api/registry.h"
#include "engine/base/text.h"
#include "engine/tuple/encoding.h"
#include "operators/kit/sort/top_records.h"
#include "operators/kit/state/untyped_order.h"
#include "operators/kit/types/untyped.h"

namespace storm {
namespace {

struct RankerConfig {
  std::vector<FieldRef> fields;
  /// Positions in `fields`.
  size_t order_by;
  std::vector<size_t> by;
  size_t top;
  bool with_rank;
  bool windowed;

  const FieldRef& ranked() const { return fields[order_by]; }
};

class Ranker final : public Bolt {
 public:
  Ranker(const RankerConfig& config, Context& context)
      : config_(config), context_(context), columns_(config.fields.size()) {
    if (may_hold_untyped_text(config.ranked().type))
      order_ = context.setup().shared<UntypedOrder>(config.ranked().name);
  }

  Coroutine process(Rows rows, Output& /*out*/) override {
    const std::span<const Value> values = rows.column(config_.ranked());
    if (order_) order_->survey(values, [&](size_t row) { return context_.place_of(rows.origin(row)); });
    const By how = by();
    if (how != By::Undecided) settle();
    for (size_t i = 0; i < columns_.size(); ++i) columns_[i] = rows.column(config_.fields[i]).data();
    for (size_t row = 0; row < rows.size(); ++row) {
      if (!add(row, how))
        context_.reject({rows.origin(row), rows.record(row), *order_->objection(values[row])});
    }
    return {};
  }

  Coroutine advance(Watermark watermark, Output& out) override {
    if (!windows_.empty() && windows_.begin()->first <= watermark.closed) settle();
    while (!windows_.empty() && windows_.begin()->first <= watermark.closed) {
      for (auto& [group, top] : windows_.begin()->second) co_await emit_ranking(top.take_sorted(), out);
      windows_.erase(windows_.begin());
    }
  }

  Coroutine finish(Output& out) override { return advance({kAfterAllTime}, out); }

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

  /// Only the rows are read, since all else follows from them.
  void restore(StateReader& state) override {
    for (size_t windows = state.length(); windows > 0; --windows) {
      state.integer();
      for (size_t groups = state.length(); groups > 0; --groups) {
        state.bytes();
        for (size_t rows = state.length(); rows > 0; --rows) {
          state.bytes();
          const std::vector<Value> row = unpack_row(state.bytes());
          if (order_) order_->adopt(row[config_.order_by]);
          add(row, by());
        }
      }
    }
  }

 private:
  using By = UntypedOrder::By;

  By by() const {
    if (order_) return order_->by();
    return holds_numbers(config_.ranked().type) ? By::Number : By::Text;
  }

  /// Adds a row of `columns_`. False if it has a word among numbers.
  bool add(size_t row, By how) {
    const Value& value = columns_[config_.order_by][row];
    rank_.clear();
    if (how == By::Number) {
      const std::optional<Value> number = as_number(value);
      if (!number && order_) return false;
      append_number_sort_key(rank_, number.value_or(Value()), Direction::Descending);
    } else {
      const bool is_empty = value.is_text() && value.as_text().empty();
      append_sort_key(rank_, is_empty ? Value() : value, Direction::Descending);
    }
    TopRecords& top = ranking_of(row, how);
    if (!top.admits(rank_)) return true;
    packed_.clear();
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (i != config_.order_by) append_sort_key(rank_, columns_[i][row]);
      pack(packed_, columns_[i][row]);
    }
    append_sort_key(rank_, value);
    top.add(rank_, packed_);
    return true;
  }

  void add(std::span<const Value> row, By how) {
    for (size_t i = 0; i < columns_.size(); ++i) columns_[i] = &row[i];
    add(0, how);
  }

  TopRecords& ranking_of(size_t row, By how) {
    group_.clear();
    const bool in_window = config_.windowed && !columns_[1][row].is_null();
    if (in_window) append_sort_key(group_, columns_[0][row]);
    for (const size_t field : config_.by) append_sort_key(group_, columns_[field][row]);
    // So far there are only nulls and words for null, which will either tie or not. So each has its own top.
    if (how == By::Undecided) append_sort_key(group_, columns_[config_.order_by][row]);
    provisional_ = provisional_ || how == By::Undecided;
    return windows_[in_window ? columns_[1][row].as_int() : kAfterAllTime]
        .try_emplace(group_, config_.top)
        .first->second;
  }

  /// Puts provisional rankings in their order, in which words for null are null unless there are other words.
  void settle() {
    if (!std::exchange(provisional_, false)) return;
    const By how = by() == By::Text ? By::Text : By::Number;
    for (const auto& [end, groups] : std::exchange(windows_, {})) {
      for (const auto& [group, top] : groups) {
        for (const auto& [rank, packed] : top.records()) add(unpack_row(packed), how);
      }
    }
  }

  std::vector<Value> unpack_row(std::string_view packed) const {
    ByteReader in(packed);
    std::vector<Value> row(config_.fields.size());
    for (Value& value : row) value = in.field();
    ByteReader::require(in.empty());
    return row;
  }

  Coroutine emit_ranking(std::vector<TopRecords::Record> records, Output& out) const {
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
  Context& context_;
  /// Null if the type of the ranked field says how it is ordered.
  std::shared_ptr<UntypedOrder> order_;
  /// By the end of the window, then by the sort key of its start and the group.
  std::map<int64_t, std::map<std::string, TopRecords>> windows_;
  /// Some rows were ranked while the order was undecided.
  bool provisional_ = false;
  /// By field: the values of the rows at hand.
  std::vector<const Value*> columns_;
  std::string group_;
  std::string rank_;
  std::string packed_;
};

/// Its position among all the fields, or 0 if it is unknown, which has been reported.
size_t position_of(const FieldRef& field, const Planning& planning) {
  return planning.main_input().schema.find(field.name).value_or(0);
}

BoltPlan plan_ranker(const Planning& planning) {
  const Options& options = planning.options();
  const FieldRef order_by = planning.field(options.node("order-by"));
  const std::vector<FieldRef> by = planning.fields("by");
  RankerConfig config{.fields = planning.all_fields(),
                      .order_by = position_of(order_by, planning),
                      .top = static_cast<size_t>(options.integer("top")),
                      .with_rank = options.has("rank-field"),
                      .windowed = planning.input_is_windowed()};
  for (const FieldRef& field : by) config.by.push_back(position_of(field, planning));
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
  return {
      .make = tasks_of<Ranker>(config),
      .streams = {stream},
      .traits = {.keeps = Keeps::State,
                 .depends_on = config.with_rank ? DependsOn::Tasks : DependsOn::Nothing,
                 .rejects = may_hold_untyped_text(order_by.type)},
      .keying =
          Keying{.key = by, .result = Keying::Result::Ranking, .top = config.top, .top_by = order_by.name},
      .awaited = config.windowed
                     ? AwaitedInputs()
                     : planning.await_all("put a counter or an aggregate with a \"window\" before it")};
}

}  // namespace

OperatorSpec ranker_operator() {
  return {
      .name = "ranker",
      .summary =
          "Emits its top input rows, largest first and ties by the other fields, when its input or each "
          "of its windows ends.",
      .options =
          {{.name = "order-by",
            .type = OptionType::Field,
            .help = "The field to rank by. Untyped text ranks as the number that it spells, and nulls last.",
            .fallback = "count"},
           {.name = "top",
            .type = OptionType::Integer,
            .help = "How many rows to keep.",
            .fallback = "10",
            .least = 1},
           {.name = "by", .type = OptionType::Fields, .help = "Rank each group with these fields by itself."},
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
