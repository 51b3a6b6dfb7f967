#include <fmt/core.h>

#include <bit>
#include <set>

#include "engine/base/errors.h"
#include "engine/base/scratch_folder.h"
#include "engine/base/text.h"
#include "operators/kit/join/join_keys.h"
#include "operators/kit/join/join_table.h"
#include "operators/kit/join/joined_rows.h"
#include "operators/kit/join/table_journal.h"
#include "operators/kit/join/waiting_origins.h"
#include "operators/kit/sort/saved_records.h"

namespace storm {
namespace {

struct HashJoinConfig {
  JoinPlan join;
  size_t width;
  std::optional<size_t> spill_threshold;
};

/// Loads the later sides into tables, and then streams the first past them. It never stops reading, since
/// the sides may stem from one spout: rows of the first that come too early wait in a list that can spill.
class HashJoin final : public Bolt {
 public:
  struct Shared {
    explicit Shared(const Context& context)
        : store(make_spill_file(temporary_folder(), context.component_id())) {}

    std::shared_ptr<SpillStore> store;
    std::atomic<size_t> table_bytes = 0;
  };

  HashJoin(const HashJoinConfig& config, Context& context)
      : config_(config),
        sides_(config.join.sides),
        context_(context),
        shared_(context.setup().shared<Shared>(context)),
        keys_(config.join, context),
        waiting_(*shared_->store),
        cursors_(sides_.size() - 1),
        joined_(config.width) {
    for (const JoinSide& side : sides_.subspan(1)) {
      tables_.emplace_back(side.schema.size());
      loading_.insert(side.input);
    }
    if (context.setup().is_waited_for()) origins_.emplace(*shared_->store);
    if (!context.settings().saves_state) return;
    loaded_.emplace(*shared_->store);
    waiting_.records().spill();
  }

  Coroutine process(Rows rows, Output& out) override {
    for (size_t side = 1; side < sides_.size(); ++side) {
      if (sides_[side].input == rows.input())
        load(side, JoinTable::Additions::of(rows, keys_.of(rows, side)));
    }
    if (origins_) origins_->count_given(rows.size());
    if (sides_.front().input == rows.input()) put_aside(rows);
    if (loading_.empty()) return join_waiting(out);
    spill_if_crowded();
    return {};
  }

  Coroutine input_ended(size_t input, Output& out) override {
    if (loading_.erase(input) == 0 || !loading_.empty()) co_return;
    if (crowded_) note_spill();
    co_await join_waiting(out);
    waiting_.records().shrink();
  }

  /// Emits the rows of the keys that the first side never had, unless that is required.
  Coroutine finish(Output& out) override {
    finished_ = true;
    if (sides_.front().required) co_return;
    PaddedBytes nulls;
    nulls.append(std::string(sides_.front().schema.size(), '\0'));
    for (uint32_t key = 0; key < numbers_.size(); ++key) {
      if ((matched_[key / 8] >> key % 8 & 1) != 0 || !open(key)) continue;
      while (!joined_.add_product(nulls.view(), std::span(cursors_), out.stream().batch_rows())) {
        joined_.move_to(out.stream());
        co_await Pause::yield();
      }
    }
    joined_.move_to(out.stream());
  }

  uint64_t unsettled_rows() const override { return origins_ ? origins_->unsettled() : 0; }

  bool holds_rows() const override {
    const bool tables_wait = !loading_.empty() || !sides_.front().required;
    return !finished_ && (waiting().size() > 0 || (tables_wait && numbers_.size() > 0));
  }

  void save(StateWriter& state) override {
    keys_.save(state);
    for (const JoinSide& side : sides_.subspan(1)) state.put_flag(loading_.contains(side.input));
    SavedRows::put_mark(state);
    if (loaded_ && !finished_) {
      loaded_->save(state);
    } else {
      saved_records::put_end(state);
    }
    const bool matches_matter = loaded_ && !finished_ && loading_.empty() && !sides_.front().required;
    state.put_bytes(matches_matter ? std::string(matched_.begin(), matched_.end()) : "");
    waiting_.save(state);
  }

  void restore(StateReader& state) override {
    keys_.restore(state);
    for (const JoinSide& side : sides_.subspan(1)) {
      if (!state.flag()) loading_.erase(side.input);
    }
    SavedRows saved(state);
    restore_tables(state, saved);
    if (loading_.empty()) waiting_.clear();
    saved_records::read(state, [&](const Record& record) {
      ByteReader::require(!loading_.empty());
      const std::span<const Value> row = saved.read(record.payload(), sides_.front().schema.size());
      if (!state.has_row(sides_.front().input, row)) return;
      row_codec::Writer(row).write(keys_.of_saved(row, 0), 0, waiting_.records());
      if (origins_) origins_->add({});
    });
  }

 private:
  const RecordList& waiting() const { return waiting_.records(); }

  void put_aside(const Rows& rows) {
    const std::span<const Value> keys = keys_.of(rows, 0);
    row_codec::Writer(rows, false).write_all(keys, waiting_.records());
    for (size_t row = 0; origins_ && row < keys.size(); ++row) {
      if (!keys[row].is_null()) origins_->add(context_.lasting(rows.origin(row)));
    }
  }

  void restore_tables(StateReader& state, SavedRows& rows) {
    KeyTable saved_numbers;
    const auto key_of = [&](size_t side, std::string_view saved_key, std::span<const Value> row) {
      if (!sides_.front().required) saved_numbers.intern(Value::of_text(saved_key));
      return keys_.of_saved(row, side);
    };
    TableJournal::replay(state, rows, sides_, key_of, std::bind_front(&HashJoin::load, this));
    const std::string_view matched = state.bytes();
    ByteReader::require(matched.size() <= (saved_numbers.size() + 7) / 8);
    for (size_t saved = 0; saved < std::min(saved_numbers.size(), 8 * matched.size()); ++saved) {
      if ((matched[saved / 8] >> saved % 8 & 1) != 0)
        mark_matched(numbers_.find(saved_numbers.keys()[saved]));
    }
  }

  void mark_matched(uint32_t key) {
    if (key != KeyTable::kAbsent) matched_[key / 8] |= static_cast<uint8_t>(1 << key % 8);
  }

  void load(size_t side, const JoinTable::Additions& rows) {
    if (loaded_) loaded_->add(side, rows);
    JoinTable& table = tables_[side - 1];
    const size_t before = table.bytes() + numbers_.bytes();
    table.add(rows, numbers_);
    matched_.resize((numbers_.size() + 7) / 8);
    shared_->table_bytes += table.bytes() + numbers_.bytes() - before;
    if (shared_->table_bytes <= config_.join.memory) return;
    throw RunError(fmt::format(
        "the rows of {} do not fit in the {} that {} may hold{}; raise its \"memory\", put the largest input "
        "first in \"inputs\", or use a co-group, which spills to disk",
        quote(sides_[side].from), format_size(config_.join.memory), quote(context_.component_id()),
        context_.task_count() > 1 ? fmt::format(" in its {} tasks together", context_.task_count()) : ""));
  }

  /// A list that grows is copied, so it gets half of its task's share of what the tables leave.
  size_t memory_for_waiting() const {
    return shared_->table_bytes + 2 * waiting().bytes() * context_.task_count();
  }
  bool too_many_waiting() const { return waiting().size() > config_.spill_threshold.value_or(SIZE_MAX); }

  void spill_if_crowded() {
    RecordList& rows = waiting_.records();
    if (!crowded_ && rows.size() > 0 && (too_many_waiting() || memory_for_waiting() > config_.join.memory)) {
      crowded_ = true;
      rows.spill();
      rows.shrink();
      if (origins_) origins_->spill();
    }
    if (crowded_)
      context_.count_spilled(rows.spilled_records() - std::exchange(counted_, rows.spilled_records()));
  }

  void note_spill() {
    std::vector<std::string> settings;
    if (too_many_waiting()) settings.push_back(fmt::format("\"spill-threshold\" to {}", waiting().size()));
    if (memory_for_waiting() > config_.join.memory)
      settings.push_back("\"memory\" to " + format_size(std::bit_ceil(memory_for_waiting())));
    context_.note("spill",
                  fmt::format("spilled rows of {} to disk until the other inputs had ended: start its "
                              "spout behind theirs with \"after\", or raise {}",
                              quote(sides_.front().from), join(settings, " and ")));
  }

  Coroutine join_waiting(Output& out) {
    more_waiting_ = reader_.start(waiting());
    if (origins_) origins_->start();
    while (fill(out.stream().batch_rows())) {
      emit_joined(out.stream());
      co_await Pause::yield();
    }
    emit_joined(out.stream());
    waiting_.clear();
    if (origins_) origins_->clear();
  }

  void emit_joined(Emitter& stream) {
    joined_.move_to(stream);
    if (!origins_) return;
    if (stream.wants_origins())
      std::ranges::copy(joined_origins_, stream.origins().last(joined_origins_.size()).begin());
    joined_origins_.clear();
    origins_->settle();
  }

  /// False once no row is waiting.
  bool fill(size_t batch_rows) {
    for (; more_waiting_; more_waiting_ = reader_.next()) {
      const Record& row = reader_.record();
      if (!in_row_) {
        if (origins_) origin_ = origins_->next();
        const uint32_t key = numbers_.find(Value::of_padded_text(row.key().data(), row.key().size()));
        if (!open(key)) continue;
        mark_matched(key);
      }
      in_row_ = !joined_.add_product(row.payload(), std::span(cursors_), batch_rows);
      if (origins_) joined_origins_.resize(joined_.size(), origin_);
      if (in_row_) return true;
    }
    return false;
  }

  /// Points the cursors at a key's rows. False if a later side that is required lacks it.
  bool open(uint32_t key) {
    for (size_t i = 0; i < tables_.size(); ++i) {
      if (sides_[i + 1].required && !tables_[i].has(key)) return false;
      cursors_[i] = tables_[i].rows_of(key);
    }
    return true;
  }

  const HashJoinConfig& config_;
  std::span<const JoinSide> sides_;
  Context& context_;
  std::shared_ptr<Shared> shared_;
  JoinKeys keys_;

  /// The inputs of later sides that have not ended.
  std::set<size_t> loading_;
  KeyTable numbers_;
  std::vector<JoinTable> tables_;
  /// Only in a run that saves state.
  std::optional<TableJournal> loaded_;
  /// A bit for each key, from the lowest up: whether the first side has had it.
  std::vector<uint8_t> matched_;
  bool finished_ = false;

  /// In a run that saves state it spills from the start, but that counts only once it is crowded.
  Journal waiting_;
  bool crowded_ = false;
  size_t counted_ = 0;
  RecordList::Reader reader_;
  bool more_waiting_ = false;
  /// The product of the reader's row has been begun.
  bool in_row_ = false;
  std::vector<JoinTable::Cursor> cursors_;
  JoinedRows joined_;

  /// Only if a later bolt goes by the order or the times of the first side's records.
  std::optional<WaitingOrigins> origins_;
  /// Of the reader's row, and of the joined ones.
  Origin origin_;
  std::vector<Origin> joined_origins_;
};

BoltPlan plan_hash_join(const Planning& planning) {
  const std::optional<JoinPlan> join = plan_join(planning);
  if (!join) return {.streams = {planning.stream({})}};
  const std::vector<Field> fields = joined_fields(*join, planning);
  const HashJoinConfig config{*join, fields.size(), planning.options().optional_count("spill-threshold")};
  AwaitedInputs tables{.remedy =
                           R"(put the endless input first in "inputs", or use a co-group with a "window")"};
  for (const JoinSide& side : std::span(join->sides).subspan(1)) tables.inputs.push_back(side.input);
  return {.make = tasks_of<HashJoin>(config),
          .streams = {joined_stream(*join, fields, planning)},
          .traits = {.keeps = Keeps::State, .rescales = Rescales::ByMerging, .rejects = true},
          // Rows that the first side lacks come at the end, at no time of their own.
          .emits = join->sides.front().required ? Emits::Delayed : Emits::Gathered,
          .keying = join_keying(*join, planning, false),
          .awaited = std::move(tables)};
}

}  // namespace

OperatorSpec hash_join_operator() {
  std::vector<OptionSpec> options = join_options();
  options.push_back({.name = "spill-threshold",
                     .type = OptionType::Integer,
                     .help =
                         "How many rows of the first input a task puts aside before they go to disk, even "
                         "if there is memory left.",
                     .least = 1,
                     .may_change = true});
  return {
      .name = "hash-join",
      .summary = "Holds its later inputs in memory, and joins each row of the first with them as it comes.",
      .options = std::move(options),
      .example = R"(spouts:
  - {id: visits, type: values, options: {fields: [page, country], rows: [[/, NO], [/shop, PE]]}}
  - {id: countries, type: values, options: {fields: [code, name], rows: [[NO, Norway], [PE, Peru]]}}
bolts:
  - id: enrich
    type: hash-join
    options:
      inputs: [{from: visits, key: [country]}, {from: countries, key: [code]}]
streams:
  - {from: visits, to: enrich, grouping: shuffle}
  - {from: countries, to: enrich, grouping: all}
)",
      .plan = plan_hash_join};
}

}  // namespace storm
