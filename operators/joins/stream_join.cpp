#include <algorithm>

#include "engine/base/text.h"
#include "operators/kit/join/join_keys.h"
#include "operators/kit/join/kept_rows.h"
#include "operators/kit/state/keyed_bolt.h"
#include "operators/kit/state/time_options.h"

namespace storm {
namespace {

constexpr size_t kFirst = 0;
constexpr size_t kSecond = 1;

/// Bounds on the second's time minus the first's, both included.
struct Within {
  int64_t from;
  int64_t to;

  int64_t reach() const { return std::max({int64_t{0}, to, -from}); }
};

struct StreamJoinConfig {
  JoinPlan join;
  KeyedPlan keyed;
  std::optional<Within> within;
  bool matches_latest = false;

  bool emits_unmatched(size_t side) const { return !join.sides[1 - side].required; }
  /// Whether a row of the side must be seen to leave.
  bool has_timers(size_t side) const {
    return within && (emits_unmatched(side) || keyed.sides[side].keeps_windows);
  }

  /// Whether, of rows with one time, those of the first are taken first. Where no later one can match, those
  /// of the second then need not be kept. With `latest`, the first must see them.
  bool first_leads() const { return keyed.time && within && within->from == 0 && !matches_latest; }

  int64_t newest_partner(size_t side, int64_t time) const {
    return !within ? kAfterAllTime : side == kFirst ? time + within->to : time - within->from;
  }

  /// The last time at which a row of the other side can match it.
  int64_t deadline(size_t side, int64_t time) const {
    if (matches_latest && side == kFirst) return kBeforeAllTime;
    return newest_partner(side, time) - (side == kSecond && first_leads() ? 1 : 0);
  }
};

/// Pairs each row with those that the other side has kept, and keeps it while a later one can match it.
class StreamJoin final : public KeyedBolt {
 public:
  StreamJoin(const StreamJoinConfig& config, Context& context)
      : KeyedBolt(config.keyed, RowsByKey::layout(config.join, fits_key), context),
        config_(config),
        keys_(config.join, context),
        row_(config.join.sides[kFirst].schema.size() + config.join.sides[kSecond].schema.size()) {}

  /// A pair's event time is the earlier of its two, so neither field is behind it.
  Horizon held() const override {
    if (config_.keyed.sides[kFirst].keeps_windows || !config_.within || !is_time(Value::of_int(now())))
      return KeyedBolt::held();
    return {now() - config_.within->reach() - 1};
  }

  bool holds_rows() const override { return has_had_rows_ || KeyedBolt::holds_rows(); }
  /// A row that is read again needs its partners, and one that was matched must not pass for unmatched.
  int64_t settled(int64_t closed) const override {
    return config_.within ? closed - 2 * config_.within->reach() : kBeforeAllTime;
  }
  void resume(int64_t written) override { written_ = std::max(written_, written); }

  void save(StateWriter& state) override {
    keys_.save(state);
    KeyedBolt::save(state);
  }

  void restore(StateReader& state) override {
    keys_.restore(state);
    KeyedBolt::restore(state);
  }

 private:
  /// The key of a row that was rejected is null, and that of one which nothing matches a bool.
  static bool fits_key(const Value& key) { return !key.is_number(); }

  std::span<const Value> keys_of(const Rows& rows, size_t side) override {
    const std::span<const Value> keys = keys_.of(rows, side);
    own_keys_.assign(keys.begin(), keys.end());
    for (size_t row = 0; row < keys.size(); ++row) {
      if (!keys[row].is_null() && keys_.matches_nothing(row)) own_keys_[row] = Value::of_bool(false);
    }
    return own_keys_;
  }

  RowsByKey& kept() { return table().states<RowsByKey>(); }

  std::span<Value> part(size_t side) {
    const size_t width = config_.join.sides[kFirst].schema.size();
    return side == kFirst ? std::span(row_).first(width) : std::span(row_).subspan(width);
  }

  Coroutine take(const Rows& rows, size_t side, std::span<const uint32_t> ids, Output& out) override {
    has_had_rows_ = true;
    const size_t row = take_from(0, rows, side, ids, out.stream());
    return row == ids.size() ? Coroutine() : take_rest(row, rows, side, ids, out.stream());
  }

  Coroutine take_rest(size_t row, Rows rows, size_t side, std::span<const uint32_t> ids, Emitter& stream) {
    while (row < ids.size()) {
      co_await Pause::yield();
      row = take_from(row, rows, side, ids, stream);
    }
  }

  /// Gives the row at which the stream has filled, which may have `partners_` left, or else the end.
  size_t take_from(size_t row, const Rows& rows, size_t side, std::span<const uint32_t> ids,
                   Emitter& stream) {
    const int64_t newest = config_.newest_partner(side, now());
    for (; row < ids.size(); ++row) {
      const uint32_t id = ids[row];
      if (table().key(id).is_null()) continue;
      const bool goes_on = !partners_.empty();
      if (!goes_on) find_partners(id, side, newest, stream);
      const bool matches = goes_on || (!partners_.empty() && partners_.front().time <= newest);
      for (size_t i = 0; matches && i < rows.width(); ++i) part(side)[i] = rows.column(i)[row];
      for (; !partners_.empty() && partners_.front().time <= newest; partners_.pop_front()) {
        if (stream.full()) return row;
        const KeptRows::Row partner = partners_.front();
        KeptRows::unpack_row(partner, part(1 - side));
        stream.emit(row_, rows.origin(row).at(config_.within ? partner.time : now()));
      }
      partners_ = KeptRows::Range();
      if (config_.deadline(side, now()) >= now() || config_.emits_unmatched(side))
        keep(id, side, {now(), matches, KeptRows::pack_row(rows, row)}, stream);
    }
    return row;
  }

  void find_partners(uint32_t id, size_t side, int64_t newest, Emitter& stream) {
    lasts_until(id, now());
    for (const size_t each : {kFirst, kSecond}) drop_before(now(), id, each, stream);
    const size_t other = 1 - side;
    partners_ = kept().rows_of(id, other);
    if (partners_.empty() || !config_.emits_unmatched(other)) return;
    table().note_change(id);
    kept().change_side(id, other, [&](KeptRows& all) { all.mark_matched_until(newest); });
  }

  void keep(uint32_t id, size_t side, const KeptRows::Row& row, Emitter& stream) {
    const int64_t deadline = table().key(id).is_text() ? config_.deadline(side, now()) : kBeforeAllTime;
    if (config_.matches_latest && side == kSecond && !kept().rows_of(id, side).empty())
      drop_first(id, side, now(), stream);
    if (deadline < now()) return emit_if_unmatched(row, side, now(), stream);
    if (config_.keyed.sides[side].keeps_windows) {
      KeptRows::unpack_row(row, part(side));
      hold_window(row_[0], row_[1]);
    }
    if (config_.has_timers(side)) set_timer(deadline, id);
    kept().change_side(id, side, [&](KeptRows& rows) { rows.add(row); });
    table().keep_until(id, std::max(table().expiry(id), deadline));
  }

  Coroutine fire(int64_t due, uint32_t id, Output& out) override {
    for (const size_t side : {kFirst, kSecond}) drop_before(due + 1, id, side, out.stream());
    return {};
  }

  void hold_again(int64_t due, uint32_t id) override {
    if (!config_.keyed.sides[kFirst].keeps_windows) return;
    for (KeptRows::Range rows = kept().rows_of(id, kFirst); !rows.empty(); rows.pop_front()) {
      if (config_.deadline(kFirst, rows.front().time) != due) continue;
      KeptRows::unpack_row(rows.front(), part(kFirst));
      hold_window(row_[0], row_[1]);
    }
  }

  void drop_before(int64_t time, uint32_t id, size_t side, Emitter& stream) {
    while (!kept().rows_of(id, side).empty()) {
      const int64_t deadline = config_.deadline(side, kept().rows_of(id, side).front().time);
      if (deadline >= time) return;
      drop_first(id, side, deadline, stream);
    }
  }

  void drop_first(uint32_t id, size_t side, int64_t time, Emitter& stream) {
    const KeptRows::Row row = kept().rows_of(id, side).front();
    emit_if_unmatched(row, side, time, stream);
    if (config_.keyed.sides[side].keeps_windows) {
      KeptRows::unpack_row(row, part(side));
      release_window(row_[0], row_[1]);
    }
    kept().change_side(id, side, [](KeptRows& rows) { rows.drop_first(); });
    table().note_change(id);
  }

  /// An earlier run has known the partners of what was due before `written_`.
  void emit_if_unmatched(const KeptRows::Row& row, size_t side, int64_t due, Emitter& stream) {
    if (row.matched || !config_.emits_unmatched(side) || due < written_) return;
    KeptRows::unpack_row(row, part(side));
    std::ranges::fill(part(1 - side), Value());
    stream.emit(row_, Origin().at(row.time));
  }

  const StreamJoinConfig& config_;
  JoinKeys keys_;
  std::vector<Value> own_keys_;
  std::vector<Value> row_;
  /// Of the row being taken: those that it has yet to be paired with, and any that are too new.
  KeptRows::Range partners_;
  bool has_had_rows_ = false;
  int64_t written_ = kBeforeAllTime;
};

std::optional<int64_t> read_offset(Node node, const Planning& planning) {
  const bool is_negative = node.is_scalar() && node.text.starts_with('-');
  if (is_negative) node.text.erase(0, 1);
  const std::optional<int64_t> offset = read_milliseconds(planning, &node, "within", 0);
  return offset && is_negative ? -*offset : offset;
}

std::optional<Within> plan_within(const Planning& planning) {
  if (!planning.options().has("within")) return std::nullopt;
  const std::vector<Node>& bounds = planning.options().node("within").items;
  if (bounds.size() != 2) {
    planning.error("within", R"("within" needs two durations, [FROM, TO])",
                   "[0s, 10m] lets the second input be up to 10 minutes later");
    return std::nullopt;
  }
  const std::optional<int64_t> from = read_offset(bounds[0], planning);
  const std::optional<int64_t> to = read_offset(bounds[1], planning);
  if (!from || !to) return std::nullopt;
  if (*from > *to) {
    planning.error("within", R"("within" is backwards, so nothing would match)",
                   fmt::format("write [{}, {}]", printable(bounds[1].text), printable(bounds[0].text)));
  }
  return Within{*from, *to};
}

void check_can_emit(const StreamJoinConfig& config, const Planning& planning) {
  if (config.matches_latest && config.within && config.within->from >= 0 && config.within->to > 0) {
    planning.diagnostics().warn(planning.options().place("within"),
                                R"("match: latest" looks back in time, but "within" only ahead)",
                                "[-1h, 0s] takes a row of the second input that is at most an hour old");
  }

  if (planning.options().is_written("within")) return;
  if (config.emits_unmatched(kSecond) || (config.emits_unmatched(kFirst) && !config.matches_latest)) {
    planning.error("join",
                   "a partner may always yet come, so this outer join could never emit an unmatched row",
                   R"(bound the wait with "within", or use a co-group)");
  }
}

BoltPlan plan_stream_join(const Planning& planning) {
  const std::optional<JoinPlan> join = plan_join(planning);
  if (join && join->sides.size() != 2)
    planning.error("inputs", fmt::format("a stream-join has two inputs, not {}", join->sides.size()));
  if (!join || join->sides.size() != 2) return {.streams = {planning.stream({})}};
  const std::optional<WindowSpec> order = plan_time_order(planning);
  const StreamSpec stream = joined_stream(*join, joined_fields(*join, planning), planning);
  StreamJoinConfig config{.join = *join,
                          .keyed = {.sides = keyed_sides(*join),
                                    .time = order ? order->time : std::nullopt,
                                    .memory = plan_memory(planning)},
                          .within = plan_within(planning),
                          .matches_latest = planning.options().text("match") == "latest"};
  config.keyed.sides[config.first_leads() ? kSecond : kFirst].rank = 1;
  config.keyed.sides[kFirst].keeps_windows = stream.schema.windowed;
  config.keyed.sets_timers = config.has_timers(kFirst) || config.has_timers(kSecond);
  check_can_emit(config, planning);
  // The windows of rows that have no timer would not be held again.
  const bool holds_for_ever = stream.schema.windowed && !config.within && !config.matches_latest;
  BoltPlan bolt{.make = tasks_of<StreamJoin>(config),
                .streams = {stream},
                .traits = {.keeps = Keeps::State,
                           .rescales = holds_for_ever ? Rescales::No : Rescales::ByKey,
                           .rejects = true},
                .emits = order ? Emits::Delayed : Emits::Gathered,
                .keying = join_keying(*join, planning, false),
                .needs_order = !order && config.matches_latest};
  if (order) apply_time(*order, planning, bolt, LateFields::All);
  return bolt;
}

}  // namespace

OperatorSpec stream_join_operator() {
  std::vector<OptionSpec> options = join_options();
  std::erase_if(options, [](const OptionSpec& option) { return option.name == "memory"; });
  options.push_back({.name = "within",
                     .type = OptionType::List,
                     .help = "[FROM, TO]: how much later a row of the second input may be than one of the "
                             "first. By default there is no bound."});
  options.push_back(
      {.name = "match",
       .type = OptionType::Choice,
       .help =
           "With latest, a row of the first input pairs only with the second's newest at or before its time.",
       .fallback = "all",
       .choices = {"all", "latest"}});
  std::ranges::move(time_options(), std::back_inserter(options));
  options.push_back(memory_option());
  return {.name = "stream-join",
          .summary = "Joins two streams by key as they flow, and emits each pair once.",
          .options = std::move(options),
          .example = R"(spouts:
  - {id: clicks, type: values, options: {fields: [user, ad], rows: [[a, shoes], [b, hats]]}}
  - {id: sales, type: values, options: {fields: [buyer, price], rows: [[a, 40], [c, 15]]}}
bolts:
  - id: join
    type: stream-join
    options:
      inputs: [{from: clicks, key: [user]}, {from: sales, key: [buyer]}]
streams:
  - {from: clicks, to: join}
  - {from: sales, to: join}
)",
          .plan = plan_stream_join};
}

}  // namespace storm
