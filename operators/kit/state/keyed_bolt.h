#pragma once

#include <optional>
#include <vector>

#include "engine/api/operator.h"
#include "operators/kit/state/keyed_store.h"
#include "operators/kit/state/time_counts.h"
#include "operators/kit/state/time_field.h"
#include "operators/kit/state/time_order.h"
#include "operators/kit/state/timers.h"

namespace storm {

/// How a KeyedBolt gets its rows and keeps its keys.
struct KeyedPlan {
  std::vector<Side> sides;
  /// Absent if the clock decides, and rows are taken as they come.
  std::optional<FieldRef> time;
  bool sets_timers = false;

  std::optional<size_t> memory;
};

/// A bolt that takes each row with the state of its key, and may have keys called again at later times. With
/// a `time` it gets its rows and timers in order of that.
class KeyedBolt : public Bolt {
 public:
  Coroutine process(Rows rows, Output& out) override;
  Coroutine advance(Watermark watermark, Output& out) override;
  std::optional<Instant> alarm() const override;
  Coroutine wake(Output& out) override;
  Coroutine finish(Output& out) override;

  bool holds_rows() const override;
  Horizon held() const override;
  void prepare_to_save() override;
  void save(StateWriter& state) override;
  void restore(StateReader& state) override;

 protected:
  /// The layout's functions are not called before the constructor has returned.
  KeyedBolt(const KeyedPlan& plan, KeyedStore::Layout layout, Context& context);

  /// Valid until the next call.
  virtual std::span<const Value> keys_of(const Rows& rows, size_t side) = 0;
  /// Rows whose time is `now`, with the numbers of their keys in `table`. Keys that have expired are as they
  /// were left.
  virtual Coroutine take(const Rows& rows, size_t side, std::span<const uint32_t> ids, Output& out) = 0;
  /// Time has passed `due`, and all rows up to then have been taken.
  virtual Coroutine fire(int64_t /*due*/, uint32_t /*id*/, Output& /*out*/) { return {}; }

  /// For each timer that it inherits: whatever was held for it with TimeCounts is to be held again.
  virtual void hold_again(int64_t /*due*/, uint32_t /*id*/) {}

  int64_t now() const { return now_; }
  StateTable& table() { return *table_; }
  /// Forgets what a key had if it has expired by this time, and says whether it is still there.
  bool lasts_until(uint32_t id, int64_t time);
  void set_timer(int64_t due, uint32_t id) { timers_->set(due, table().key(id)); }
  bool has_timers() const { return timers_->first_time() != kAfterAllTime; }
  /// Whether time has stopped with the input. Rows that were ahead of it may still be taken.
  bool has_ended() const { return ended_; }

  /// Forgets all keys, rows and timers.
  void clear();
  /// For destructors.
  void drop_states() { store_.drop_tables(); }

  /// For a row of a side that `keeps_windows`, if it is kept past `take`, by its first two values.
  void hold_window(const Value& start, const Value& end);
  void release_window(const Value& start, const Value& end);

  Context& context_;

 private:
  static constexpr int64_t kUnbegun = kBeforeAllTime + 2;

  Coroutine take_now(Rows rows, Output& out);
  void hold_rows(const Rows& rows);
  Coroutine advance_to(int64_t closed, Output& out);
  Coroutine take_before(int64_t time, Output& out);
  Coroutine take_chunk(TimeOrder::Chunk chunk, Output& out);
  Coroutine fire_first(Output& out);
  Coroutine fire_before(int64_t time, Output& out);
  void recall(const Rows& rows, size_t side);
  void make_room();
  void inherit_timers(StateReader& state);
  int64_t time_of_day() const { return to_milliseconds(context_.clock().epoch() + context_.now()); }

  const KeyedPlan& plan_;
  size_t memory_;
  SpillStore& spill_;
  std::function<bool(const Value&)> is_key_;
  KeyedStore store_;
  std::optional<Timers> timers_;
  std::optional<TimeOrder> order_;
  std::optional<TimeField> time_;
  StateTable* table_ = nullptr;
  /// By side: of the rows at hand.
  std::vector<Buffer<uint32_t>> ids_;
  int64_t now_ = kUnbegun;
  bool ended_ = false;
  TimeCounts held_starts_;
  TimeCounts held_ends_;
};

}  // namespace storm
