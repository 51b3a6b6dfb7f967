#include <fmt/core.h>

#include "engine/base/scratch_folder.h"
#include "engine/base/text.h"
#include "operators/kit/aggregation/compute_option.h"
#include "operators/kit/join/join_keys.h"
#include "operators/kit/join/joiner.h"
#include "operators/kit/join/saved_rows.h"
#include "operators/kit/join/session_join.h"
#include "operators/kit/join/spill_advice.h"
#include "operators/kit/join/window_keys.h"
#include "operators/kit/sort/saved_records.h"
#include "operators/kit/windows/pane_finder.h"

namespace storm {
namespace {

/// Sorts each side by key as it arrives, and merges the sides when they end or a window does.
class CoGroup final : public Bolt {
 public:
  struct Shared {
    explicit Shared(const Context& context)
        : store(make_spill_file(temporary_folder(), context.component_id())),
          unfinished(context.task_count()) {}

    std::shared_ptr<SpillStore> store;
    std::mutex mutex;
    size_t unfinished;
    uint64_t spilled_rows = 0;
    MemoryWanted demand;
  };

  CoGroup(const CoGroupPlan& config, Context& context)
      : config_(config),
        context_(context),
        shared_(context.setup().shared<Shared>(context)),
        keys_(config.join, context),
        groups_(config.join, config.join.memory / context.task_count(), config.spill_threshold,
                *shared_->store),
        joiner_(config.joiner.make(config.join, config.streams, *shared_->store, context)) {
    groups_.offer_sorting_to(helpers_of(context));
    if (!config.window) return;
    finder_.emplace(*config.window, context);
    if (config.joiner.has_variables && context.settings().saves_state)
      context.warn("state", "its rows are saved, but not the Lua variables of its \"buffer\"");
  }

  Coroutine process(Rows rows, Output& /*out*/) override {
    if (finder_) find_panes(rows);
    const row_codec::Writer writer(rows, config_.joiner.needs_origins);
    for (size_t side = 0; side < config_.join.sides.size(); ++side) {
      if (config_.join.sides[side].input != rows.input()) continue;
      const std::span<const Value> keys = keys_.of(rows, side);
      if (finder_) {
        add_to_windows(writer, keys, groups_.sorter(side));
      } else {
        writer.write_all(keys, groups_.sorter(side));
      }
    }
    count_spilled();
    return {};
  }

  Coroutine advance(Watermark watermark, Output& out) override {
    if (!finder_) co_return;
    finder_->close(watermark.closed);
    if (first_end_ > watermark.closed) co_return;
    co_await join_windows(watermark.closed, out);
    report_spills(false);
  }

  Coroutine finish(Output& out) override {
    if (finder_) {
      co_await join_windows(kAfterAllTime, out);
    } else {
      groups_.sort_for_good();
      co_await joiner_->join(groups_, {}, out);
    }
    report_spills(true);
  }

  Coroutine flush(Output& /*out*/) override {
    if (!context_.settings().saves_state) return {};
    for (size_t side = 0; side < config_.join.sides.size(); ++side) groups_.sorter(side).consolidate();
    count_spilled();
    return {};
  }

  bool holds_rows() const override { return !groups_.empty(); }

  void resume(int64_t written) override { finder_->resume(written); }

  void save(StateWriter& state) override {
    keys_.save(state);
    SavedRows::put_mark(state);
    for (size_t side = 0; side < config_.join.sides.size(); ++side) groups_.sorter(side).save(state);
  }

  void restore(StateReader& state) override {
    keys_.restore(state);
    SavedRows saved(state);
    for (size_t side = 0; side < config_.join.sides.size(); ++side)
      saved_records::read(state, [&](const Record& record) { restore_row(state, saved, record, side); });
  }

 private:
  /// An origin means nothing in another run, so it is replaced by one that is unknown.
  void restore_row(const StateReader& state, SavedRows& saved, const Record& record, size_t side) {
    const size_t origins = config_.joiner.needs_origins ? 1 : 0;
    const std::span<Value> row =
        saved.read(record.payload(), config_.join.sides[side].schema.size() + origins);
    if (!state.has_row(config_.join.sides[side].input, row)) return;
    if (origins > 0) row.back() = row_codec::value_of(Origin());
    if (finder_) {
      first_end_ = std::min(first_end_, WindowKeys::checked_end(record));
      finder_->trust_unit();
    }
    const Value bare_key = keys_.of_saved(row, side);
    const Value key = finder_ ? window_keys_.of(WindowKeys::checked_end(record), bare_key) : bare_key;
    row_codec::Writer(row).write(key, 0, groups_.sorter(side));
  }

  void find_panes(const Rows& rows) {
    panes_.resize(rows.size());
    for (size_t row = 0; row < rows.size(); ++row) panes_[row] = finder_->pane_of(rows, row);
  }

  void add_to_windows(const row_codec::Writer& writer, std::span<const Value> keys, RecordSorter& sorter) {
    const WindowSpec& window = *config_.window;
    for (size_t row = 0; row < keys.size(); ++row) {
      if (keys[row].is_null() || !panes_[row]) continue;
      const Scope pane = *panes_[row];
      first_end_ = std::min(first_end_, pane.end);
      for (int64_t end = pane.end; end == pane.end || window.start_of(end) <= pane.start;
           end = window.pane_end(end)) {
        if (!finder_->is_written(end)) writer.write(window_keys_.of(end, keys[row]), row, sorter);
        if (window.tumbles()) break;
      }
    }
  }

  Coroutine join_windows(int64_t closed, Output& out) {
    groups_.sort();
    while (const std::optional<uint64_t> prefix = groups_.next_prefix()) {
      first_end_ = time_of_prefix(*prefix);
      if (first_end_ > closed) co_return;
      const std::array bounds = {Value::of_int(config_.window->start_of(first_end_)),
                                 Value::of_int(first_end_)};
      groups_.stop_after(*prefix);
      co_await joiner_->join(groups_, bounds, out);
    }
    first_end_ = kAfterAllTime;
  }

  void count_spilled() {
    const uint64_t rows = groups_.take_spilled();
    context_.count_spilled(rows);
    unreported_ += rows;
  }

  /// What would have sufficed is known only once the rows have been joined, by all tasks if they end.
  void report_spills(bool ended) {
    count_spilled();
    const std::scoped_lock lock(shared_->mutex);
    shared_->spilled_rows += std::exchange(unreported_, 0);
    merge_demand(shared_->demand, groups_.demand());
    if ((ended && --shared_->unfinished > 0) || shared_->spilled_rows == 0) return;
    context_.note("spill", fmt::format("spilled {} to disk: {}", count_of(shared_->spilled_rows, "row"),
                                       advise_on_spill(config_.join, config_.spill_threshold,
                                                       context_.task_count(), shared_->demand)));
  }

  const CoGroupPlan& config_;
  Context& context_;
  std::shared_ptr<Shared> shared_;
  JoinKeys keys_;
  KeyGroups groups_;
  std::unique_ptr<Joiner> joiner_;
  uint64_t unreported_ = 0;

  std::optional<PaneFinder> finder_;
  /// Of the rows being processed.
  std::vector<std::optional<Scope>> panes_;
  WindowKeys window_keys_;
  /// Of the windows that hold rows.
  int64_t first_end_ = kAfterAllTime;
};

JoinerPlan plan_joiner(JoinPlan& join, std::span<const Field> bounds, const Planning& planning) {
  const Options& options = planning.options();
  if (options.has("buffer") && options.has("compute"))
    planning.error("compute", "a \"buffer\" makes no joined rows for \"compute\" to work on");
  if (options.has("fields") && !options.has("buffer")) {
    planning.error("fields", "\"fields\" names what a \"buffer\" emits, and there is none",
                   "joined rows are named by \"declared-fields\"");
  }
  if (options.has("group-fields") && !options.has("compute"))
    planning.error("group-fields",
                   "\"group-fields\" names the key columns of \"compute\", and there is none");
  if (options.has("buffer")) return plan_buffer_joiner(join, planning);
  if (options.has("compute")) return plan_computing_joiner(join, planning);
  return plan_row_joiner(join, bounds, planning);
}

BoltPlan plan_co_group(const Planning& planning) {
  std::optional<JoinPlan> join = plan_join(planning);
  if (!join) return {.streams = {planning.stream({})}};
  const std::optional<WindowPlan> window = plan_window(planning);
  Schema bounds;
  if (window) add_window_fields(bounds);
  if (window && window->shape == WindowSpec::Shape::Running &&
      planning.options().node("window").find("slide") != nullptr) {
    planning.error("window",
                   R"(the window of a join needs a "length", since "slide" alone gives running totals)");
  }
  const JoinerPlan joiner = plan_joiner(*join, bounds.fields, planning);
  const bool emits_pairs = !window && !joiner.whole_keys;
  BoltPlan bolt{
      .streams = {emits_pairs ? joined_stream(*join, joiner.fields, planning)
                              : planning.stream(joiner.fields)},
      .traits = {.keeps = Keeps::State,
                 .rescales = Rescales::ByKey,
                 .depends_on = planning.options().has("buffer") ? DependsOn::Order : DependsOn::Nothing,
                 .rejects = true},
      .keying = join_keying(*join, planning, joiner.whole_keys)};
  if (window) apply_window(*window, planning, bolt, LateFields::All);
  if (!window)
    bolt.awaited =
        planning.await_all(R"(give it a "window", or use a hash-join if only one input is endless)");
  CoGroupPlan plan{.join = *join,
                   .joiner = joiner,
                   .spill_threshold = static_cast<size_t>(planning.options().integer("spill-threshold")),
                   .window = window,
                   .streams = {bolt.streams.front()}};
  bolt.make = window && !window->has_panes() ? session_join_tasks(std::move(plan))
                                             : tasks_of<CoGroup>(std::move(plan));
  return bolt;
}

}  // namespace

OperatorSpec co_group_operator() {
  std::vector<OptionSpec> options = join_options();
  options.insert(
      options.end(),
      {{.name = "spill-threshold",
        .type = OptionType::Integer,
        .help = "How many rows of one key and input it holds before they go to disk.",
        .fallback = "10000",
        .least = 1,
        .may_change = true},
       compute_option(false),
       {.name = "group-fields",
        .type = OptionType::Fields,
        .help = "With compute: names for the key columns of all the inputs."},
       {.name = "buffer", .help = "Lua that defines group(key, inputs), which joins each key's rows itself."},
       {.name = "fields", .type = OptionType::Fields, .help = "The names of what the buffer emits."},
       window_option()});
  return {
      .name = "co-group",
      .summary = "Joins inputs of any size by key, and emits in key order when they end or a window does.",
      .options = std::move(options),
      .example = R"(spouts:
  - {id: orders, type: values, options: {fields: [customer, item], rows: [[2, tea], [1, jam], [3, oil]]}}
  - {id: customers, type: values, options: {fields: [id, city], rows: [[1, Oslo], [2, Lima]]}}
bolts:
  - id: join
    type: co-group
    options:
      inputs: [{from: orders, key: [customer]}, {from: customers, key: [id]}]
      join: left
streams:
  - {from: orders, to: join}
  - {from: customers, to: join}
)",
      .plan = plan_co_group};
}

}  // namespace storm
