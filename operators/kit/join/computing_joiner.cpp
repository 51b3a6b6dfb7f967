#include <fmt/core.h>

#include <set>

#include "engine/base/text.h"
#include "operators/kit/aggregation/compute_option.h"
#include "operators/kit/join/joiner.h"
#include "operators/kit/join/key_products.h"
#include "operators/kit/join/side_totals.h"

namespace storm {
namespace {

/// Positions are columns of the joined rows, where each side has its origin behind its fields.
struct ComputingJoinerConfig {
  std::vector<Computation> computations;
  /// For each computation: the column with the origin of its field, or else of the first side.
  std::vector<size_t> origins;
  size_t first_origin = 0;
  Derivation derivation;
  std::vector<size_t> key_columns;
  /// By field of the joined rows.
  std::vector<size_t> columns;
  /// By computation: the one side that it reads. Empty unless each has one.
  std::vector<size_t> sides;
};

/// Feeds the aggregators a batch of joined rows at a time. Only the batch's last key can have more rows to
/// come, so all before it are emitted and forgotten.
class ComputingJoiner final : public Joiner {
 public:
  ComputingJoiner(const ComputingJoinerConfig& config, const JoinPlan& join, SpillStore& store,
                  Context& context)
      : config_(config),
        context_(context),
        computations_(computations_of_task(config.computations, context)),
        products_(join, 1, store),
        joined_(config.columns.size() + join.sides.size()),
        columns_(joined_.width() + config.derivation.columns.size()) {
    if (!config.derivation.columns.empty()) derived_.emplace(config.derivation, context);
    for (const Computation& computation : computations_) aggregators_.push_back(make_aggregator(computation));
    constexpr uint64_t kLeastWidth = 16;
    if (!config.sides.empty()) products_.stop_at_wide_keys(kLeastWidth);
  }

  Coroutine join(KeyGroups& groups, std::span<const Value> bounds, Output& out) override {
    bounds_ = bounds;
    while (products_.fill(groups, joined_, out.stream().batch_rows(), &key_starts_)) {
      absorb(out.stream());
      if (!products_.is_at_wide_key()) {
        co_await Pause::yield();
        continue;
      }
      co_await join_wide_key(groups, out.stream());
      co_await out.room();
    }
    absorb(out.stream());
    emit_keys(out.stream());
    co_await out.room();
  }

 private:
  /// Takes the rows of the first side one at a time. One that is bad, and all of them if another side has a
  /// bad row, go the long way, which rejects each joined row.
  Coroutine join_wide_key(KeyGroups& groups, Emitter& out) {
    constexpr size_t kRowsBetweenPauses = 1024;
    emit_keys(out);
    key_is_new_ = true;
    SideTotals totals(computations_, config_.sides, products_.others().size() + 1);
    std::optional<bool> others_are_sound;
    for (size_t taken = 1; products_.is_at_wide_key(); products_.pop_first_row(groups), ++taken) {
      const std::string_view first = products_.first_row(groups);
      if (!others_are_sound && load_sound_row(first)) others_are_sound = add_others(first, totals);
      if (others_are_sound == true && load_sound_row(first)) {
        if (std::exchange(key_is_new_, false)) add_key(0);
        totals.add(0, columns_);
        if (taken % kRowsBetweenPauses == 0) co_await Pause::yield();
        continue;
      }
      for (bool is_done = false; !is_done; co_await Pause::yield()) {
        is_done = joined_.add_product(first, products_.others(), out.batch_rows());
        absorb(out);
      }
    }
    if (others_are_sound != true) co_return;
    for (const std::unique_ptr<Aggregator>& aggregator : aggregators_) aggregator->resize(1);
    totals.merge_into(aggregators_);
  }

  bool load_sound_row(std::string_view first) {
    joined_.add(first, products_.others());
    load();
    return !fault_of(0);
  }

  /// Each of their rows, beside the first rows of the rest. False if one is bad.
  bool add_others(std::string_view first, SideTotals& totals) {
    constexpr size_t kBatchRows = 1024;
    const std::span<RecordList::Reader> others = products_.others();
    bool sound = true;
    for (size_t side = 1; side <= others.size(); others[side++ - 1].restart()) {
      for (bool has_more = true; sound && has_more;) {
        for (; has_more && !joined_.is_full(kBatchRows); has_more = others[side - 1].next())
          joined_.add(first, others);
        for (size_t row = 0, size = load(); sound && row < size; ++row) sound = !fault_of(row);
        if (sound) totals.add(side, columns_);
      }
    }
    return sound;
  }

  /// Moves the joined rows to the columns, and gives their number.
  size_t load() {
    const size_t size = joined_.size();
    std::vector<Value*> columns;
    for (Buffer<Value>& column : std::span(columns_).first(joined_.width())) {
      column.resize(size);
      columns.push_back(column.data());
    }
    text_ = {};
    joined_.move_to(columns, text_);
    if (derived_)
      failures_ = derived_->fill(columns, size, 0, std::span(columns_).subspan(joined_.width()), text_);
    survey_orders();
    return size;
  }

  void absorb(Emitter& out) {
    const size_t size = load();
    const size_t last_start = key_starts_.empty() ? size : key_starts_.back();
    aggregate(0, last_start);
    if (last_start < size) emit_keys(out);
    aggregate(last_start, size);
    key_starts_.clear();
  }

  void survey_orders() {
    for (size_t i = 0; i < computations_.size(); ++i) {
      const Computation& computation = computations_[i];
      if (!computation.order) continue;
      computation.order->survey(columns_[computation.field->positions.front()], [&](size_t row) {
        return context_.place_of(row_codec::origin_in(columns_[config_.origins[i]][row]));
      });
    }
  }

  void aggregate(size_t from, size_t to) {
    std::vector<size_t> rows;
    std::vector<uint32_t> ids;
    auto next_start = std::ranges::lower_bound(key_starts_, from);
    for (size_t row = from; row < to; ++row) {
      if (next_start != key_starts_.end() && *next_start == row) {
        ++next_start;
        key_is_new_ = true;
      }
      if (reject_if_bad(row)) continue;
      if (std::exchange(key_is_new_, false)) add_key(row);
      rows.push_back(row);
      ids.push_back(key_count_ - 1);
    }
    std::vector<Value> values;
    for (size_t i = 0; i < aggregators_.size(); ++i) {
      values.clear();
      if (const std::optional<FieldRef>& field = computations_[i].taken()) {
        for (const size_t row : rows) values.push_back(columns_[field->positions.front()][row]);
      }
      aggregators_[i]->resize(key_count_);
      aggregators_[i]->add(values, ids);
    }
  }

  struct Fault {
    size_t origin_column;
    std::string cause;
  };

  std::optional<Fault> fault_of(size_t row) const {
    const auto failure = std::ranges::lower_bound(failures_, row, {}, &DerivedColumns::Failure::row);
    if (failure != failures_.end() && failure->row == row) return Fault{config_.first_origin, failure->cause};
    for (size_t i = 0; i < computations_.size(); ++i) {
      const Computation& computation = computations_[i];
      if (!computation.field) continue;
      if (const auto cause = computation.objection(columns_[computation.field->positions.front()][row]))
        return Fault{config_.origins[i], *cause};
    }
    return std::nullopt;
  }

  bool reject_if_bad(size_t row) {
    const std::optional<Fault> fault = fault_of(row);
    if (!fault) return false;
    const auto record = collect(config_.columns, [&](size_t at) { return to_text(columns_[at][row]); });
    context_.reject(
        {row_codec::origin_in(columns_[fault->origin_column][row]), storm::join(record, "\t"), fault->cause});
    return true;
  }

  void add_key(size_t row) {
    for (const size_t column : config_.key_columns) keys_.push_back(key_text_.keep(columns_[column][row]));
    ++key_count_;
  }

  void emit_keys(Emitter& out) {
    const size_t width = config_.key_columns.size();
    std::vector<Value> row;
    for (uint32_t id = 0; id < key_count_; ++id) {
      row.assign(bounds_.begin(), bounds_.end());
      std::ranges::copy(std::span(keys_).subspan(id * width, width), std::back_inserter(row));
      for (const std::unique_ptr<Aggregator>& aggregator : aggregators_)
        row.push_back(aggregator->result(id));
      out.emit(row);
    }
    for (const std::unique_ptr<Aggregator>& aggregator : aggregators_) aggregator->resize(0);
    keys_.clear();
    key_text_ = {};
    key_count_ = 0;
  }

  const ComputingJoinerConfig& config_;
  Context& context_;
  std::vector<Computation> computations_;
  std::span<const Value> bounds_;

  KeyProducts products_;
  JoinedRows joined_;
  std::vector<size_t> key_starts_;
  std::vector<Buffer<Value>> columns_;
  TextStore text_;
  std::optional<DerivedColumns> derived_;
  /// The rows of `columns_` whose derived columns could not be worked out.
  std::vector<DerivedColumns::Failure> failures_;

  std::vector<std::unique_ptr<Aggregator>> aggregators_;
  /// The key columns of the first joined row of each key that the aggregators have.
  std::vector<Value> keys_;
  TextStore key_text_;
  uint32_t key_count_ = 0;
  bool key_is_new_ = false;
};

/// See ComputingJoinerConfig::sides. Each side ends with its origin.
std::vector<size_t> sides_read(const ComputingJoinerConfig& config, std::span<const size_t> origin_columns) {
  const size_t width = origin_columns.back() + 1;
  std::vector<size_t> sides;
  for (const Computation& computation : config.computations) {
    std::set<size_t> read;
    for (const std::optional<FieldRef>& field : {computation.field, computation.pairs}) {
      if (!field) continue;
      const size_t column = field->positions.front();
      const Derivation own =
          column < width ? Derivation() : Derivation{{config.derivation.columns[column - width]}};
      for (const FieldRef& source : column < width ? std::vector{*field} : own.arguments())
        read.insert(static_cast<size_t>(std::ranges::upper_bound(origin_columns, source.positions.front()) -
                                        origin_columns.begin()));
    }
    if (read.size() > 1 || config.derivation.varies()) return {};
    sides.push_back(read.empty() ? 0 : *read.begin());
  }
  return sides;
}

}  // namespace

JoinerPlan plan_computing_joiner(const JoinPlan& join, const Planning& planning) {
  const Schema joined{joined_fields(join, planning)};
  JoinerPlan joiner{.needs_origins = true, .whole_keys = true};
  ComputingJoinerConfig config;
  std::vector<size_t> origin_columns;
  for (size_t i = 0; i < join.sides.size(); ++i) {
    const JoinSide& side = join.sides[i];
    const size_t first = config.columns.size();
    for (size_t field = 0; field < side.schema.size(); ++field) config.columns.push_back(first + field + i);
    origin_columns.push_back(config.columns.back() + 1);
    for (const size_t position : side.key) {
      joiner.fields.push_back(joined.fields[first + position]);
      config.key_columns.push_back(config.columns[first + position]);
    }
  }
  if (planning.options().has("group-fields"))
    rename_fields(joiner.fields, "group-fields", "one for each key column of each input", planning);

  config.first_origin = origin_columns.front();
  const size_t width = origin_columns.back() + 1;
  const auto resolve = [&](const Node& name) {
    const std::optional<size_t> found = joined.find(name.text);
    if (!found) {
      joined.demand(name.text);
      planning.diagnostics().error(name.place,
                                   fmt::format("the joined rows have no field {}", quote(name.text)),
                                   advise_on_field(name.text, joined));
    }
    return FieldRef{joined.fields[found.value_or(0)], {config.columns[found.value_or(0)]}};
  };
  config.computations = plan_computations(planning, {joined, resolve, {width}}, config.derivation);
  for (const Computation& computation : config.computations) {
    joiner.fields.push_back(computation.result);
    const size_t column = computation.field ? computation.field->positions.front() : 0;
    config.origins.push_back(column < width ? *std::ranges::upper_bound(origin_columns, column)
                                            : config.first_origin);
  }
  config.sides = sides_read(config, origin_columns);
  joiner.make = [config](const JoinPlan& plan, std::span<const StreamSpec> /*streams*/, SpillStore& store,
                         Context& context) {
    return std::make_unique<ComputingJoiner>(config, plan, store, context);
  };
  return joiner;
}

}  // namespace storm
