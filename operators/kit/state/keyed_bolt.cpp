#include "operators/kit/state/keyed_bolt.h"

#include <algorithm>

namespace storm {
namespace {

/// Of a task's memory, the rows that wait have this part, and so have the timers.
constexpr size_t kQueueShare = 4;
constexpr size_t kTimersAtOnce = 1024;

size_t store_memory(const KeyedPlan& plan, size_t memory) {
  return memory - memory / kQueueShare * ((plan.time ? 1 : 0) + (plan.sets_timers ? 1 : 0));
}

}  // namespace

KeyedBolt::KeyedBolt(const KeyedPlan& plan, KeyedStore::Layout layout, Context& context)
    : context_(context),
      plan_(plan),
      memory_(task_memory(plan.memory, context)),
      spill_(*StateFiles::of(context).spilled),
      is_key_(layout.is_key),
      store_(std::move(layout), store_memory(plan, memory_), context),
      ids_(plan.sides.size()) {
  if (plan.time) time_.emplace(*plan.time, context);
  clear();
}

void KeyedBolt::clear() {
  store_.clear();
  timers_.emplace(memory_ / kQueueShare, spill_);
  if (plan_.time) order_.emplace(plan_.sides, memory_ / kQueueShare, spill_, context_);
}

Coroutine KeyedBolt::process(Rows rows, Output& out) {
  if (!order_) return take_now(rows, out);
  hold_rows(rows);
  return {};
}

void KeyedBolt::hold_rows(const Rows& rows) {
  std::vector<std::optional<int64_t>> times(rows.size());
  for (size_t row = 0; row < rows.size(); ++row) times[row] = time_->of(rows, row);
  for (size_t side = 0; side < plan_.sides.size(); ++side) {
    if (plan_.sides[side].input != rows.input()) continue;
    order_->add(rows, side, times);
    for (size_t row = 0; plan_.sides[side].keeps_windows && row < rows.size(); ++row) {
      if (times[row]) hold_window(rows.column(0)[row], rows.column(1)[row]);
    }
  }
  context_.count_spilled(order_->take_spilled());
}

void KeyedBolt::recall(const Rows& rows, size_t side) {
  ids_[side].resize(rows.size());
  if (rows.size() > 0) table_ = &store_.recall(keys_of(rows, side), ids_[side].data());
}

void KeyedBolt::make_room() {
  // A timer that is due at a key's last moment still finds it.
  store_.expire_before(std::min(now_, timers_->first_time()) - 1);
  store_.make_room();
  context_.count_spilled(timers_->take_spilled());
}

Coroutine KeyedBolt::take_now(Rows rows, Output& out) {
  co_await wake(out);
  for (size_t side = 0; side < plan_.sides.size(); ++side) {
    if (plan_.sides[side].input != rows.input()) continue;
    recall(rows, side);
    co_await take(rows, side, ids_[side], out);
  }
  make_room();
}

Coroutine KeyedBolt::take_chunk(TimeOrder::Chunk chunk, Output& out) {
  std::vector<size_t> taken(chunk.sides.size());
  for (size_t side = 0; side < taken.size(); ++side)
    recall(Rows(chunk.sides[side], plan_.sides[side].input), side);
  for (const size_t side : chunk.order) {
    const size_t index = taken[side]++;
    const Rows row = Rows(chunk.sides[side], plan_.sides[side].input).part(index, 1);
    const int64_t time = row.origin(0).time();
    while (timers_->first_time() < time) co_await fire_first(out);
    now_ = std::max(now_, time);
    co_await take(row, side, std::span(ids_[side]).subspan(index, 1), out);
    if (plan_.sides[side].keeps_windows) release_window(row.column(0).front(), row.column(1).front());
    if (out.full()) co_await out.room();
  }
  make_room();
}

Coroutine KeyedBolt::fire_first(Output& out) {
  const Timers::Timer timer = timers_->take_first();
  std::string_view packed = timer.key;
  const Value key = unpack(packed);
  uint32_t id = 0;
  table_ = &store_.recall({&key, 1}, &id);
  now_ = std::max(now_, timer.time);
  co_await fire(timer.time, id, out);
  co_await out.room();
}

Coroutine KeyedBolt::fire_before(int64_t time, Output& out) {
  for (size_t fired = 1; timers_->first_time() < time; ++fired) {
    co_await fire_first(out);
    if (fired % kTimersAtOnce != 0) continue;
    make_room();
    co_await Pause::yield();
  }
}

Coroutine KeyedBolt::take_before(int64_t time, Output& out) {
  while (order_ && order_->first_time() < time) {
    co_await take_chunk(order_->take_before(time), out);
    if (order_->first_time() < time) co_await Pause::yield();
  }
}

Coroutine KeyedBolt::advance(Watermark watermark, Output& out) {
  // By the clock, these are only the windows of its input.
  return order_ ? advance_to(watermark.closed, out) : Coroutine();
}

Coroutine KeyedBolt::advance_to(int64_t closed, Output& out) {
  co_await take_before(closed, out);
  co_await fire_before(closed, out);
  now_ = std::max(now_, closed);
  make_room();
}

std::optional<Instant> KeyedBolt::alarm() const {
  if (order_ || !has_timers()) return std::nullopt;
  // Far times are not on a run's clock, so it is asked again.
  const int64_t wait = std::clamp<int64_t>(timers_->first_time() + 1 - time_of_day(), 0,
                                           to_milliseconds(kLongestDuration / 2));
  return std::chrono::milliseconds(time_of_day() + wait) - context_.clock().epoch();
}

Coroutine KeyedBolt::wake(Output& out) {
  const int64_t time = time_of_day();
  co_await fire_before(time, out);
  now_ = std::max(now_, time);
}

Coroutine KeyedBolt::finish(Output& out) {
  ended_ = true;
  co_await take_before(kAfterAllTime, out);
  co_await fire_before(kAfterAllTime, out);
  clear();
}

bool KeyedBolt::lasts_until(uint32_t id, int64_t time) {
  const int64_t expiry = table().expiry(id);
  if (expiry < time && expiry != kBeforeAllTime) table().erase(id);
  return expiry >= time;
}

void KeyedBolt::hold_window(const Value& start, const Value& end) {
  if (!start.is_int() || !end.is_int()) return;
  held_starts_.add(start.as_int());
  held_ends_.add(end.as_int());
}

void KeyedBolt::release_window(const Value& start, const Value& end) {
  if (!start.is_int() || !end.is_int()) return;
  held_starts_.remove(start.as_int());
  held_ends_.remove(end.as_int());
}

Horizon KeyedBolt::held() const {
  const int64_t end = held_ends_.earliest();
  return {end == kAfterAllTime ? end : end - 1, held_starts_.earliest()};
}

bool KeyedBolt::holds_rows() const {
  return has_timers() || (order_ && order_->first_time() != kAfterAllTime);
}

void KeyedBolt::prepare_to_save() {
  store_.prepare_to_save();
  timers_->prepare_to_save();
  if (order_) order_->prepare_to_save();
}

void KeyedBolt::save(StateWriter& state) {
  state.put_int(now_);
  store_.save(state);
  timers_->save(state);
  held_starts_.save(state);
  held_ends_.save(state);
  if (!order_) return;
  state.put_flag(time_->is_trusted());
  order_->save(state);
}

void KeyedBolt::restore(StateReader& state) {
  const int64_t now = state.integer();
  ByteReader::require(now == kUnbegun || is_time(Value::of_int(now / 3 * 2)));
  now_ = std::max(now_, now);
  store_.restore(state);
  if (state.heir() == nullptr) {
    timers_->restore(state, is_key_);
  } else {
    inherit_timers(state);
  }
  held_starts_.restore(state);
  held_ends_.restore(state);
  if (!order_) return;
  if (state.flag()) time_->trust();
  order_->restore(state, [&](size_t side, std::span<const Value> row) {
    if (state.heir() != nullptr && plan_.sides[side].keeps_windows) hold_window(row[0], row[1]);
  });
}

void KeyedBolt::inherit_timers(StateReader& state) {
  Timers saved(memory_ / kQueueShare, spill_);
  saved.restore(state, is_key_);
  for (size_t taken = 1; saved.first_time() != kAfterAllTime; ++taken) {
    const Timers::Timer timer = saved.take_first();
    std::string_view packed = timer.key;
    const Value key = unpack(packed);
    if (taken % kTimersAtOnce == 0) store_.make_room();
    if (!store_.inherits(*state.heir(), key, {})) continue;
    uint32_t id = 0;
    table_ = &store_.recall({&key, 1}, &id);
    set_timer(timer.time, id);
    hold_again(timer.time, id);
  }
}

}  // namespace storm
