#include <algorithm>
#include <numeric>

#include "engine/api/saved_time.h"
#include "operators/kit/aggregation/panes.h"
#include "operators/kit/aggregation/sliding_totals.h"
#include "operators/kit/state/look_alikes.h"

namespace storm {
namespace {

/// Where running totals start. The first task to close a window settles it for all.
using SharedStart = std::atomic<int64_t>;

class AggregatingBolt final : public Bolt {
 public:
  AggregatingBolt(const Aggregation& aggregation, Context& context)
      : aggregation_(aggregation),
        context_(context),
        panes_(aggregation, context),
        sliding_(panes_.computations()),
        start_(context.setup().shared<SharedStart>(kAfterAllTime)),
        key_(aggregation.by),
        look_alikes_(aggregation.by, context),
        row_((aggregation.windowed() ? kWindowFields : 0) + key_.width() + aggregation.computations.size()) {}

  Coroutine process(Rows rows, Output& out) override {
    if (aggregation_.feeds[rows.input()] != Aggregation::Feed::Signals) {
      panes_.add(rows, out);
    } else if (clears_totals(rows, aggregation_.action)) {
      panes_.clear();
      sliding_ = SlidingTotals(panes_.computations());
    }
    return {};
  }

  Coroutine advance(Watermark watermark, Output& out) override {
    panes_.close(watermark.closed);
    const std::optional<WindowPlan>& window = aggregation_.window;
    if (!window || window->spec.length == window->spec.slide) return emit_panes(watermark.closed, out);
    if (!window->spec.length && !settle_start(window->spec, watermark)) return {};
    return slide(window->spec, watermark.closed, out);
  }

  Coroutine finish(Output& out) override {
    // Running totals have been advanced to the end, and would go on for ever.
    if (aggregation_.window && !aggregation_.window->spec.length) return {};
    if (!aggregation_.windowed() && key_.width() == 0 && panes_.empty() && context_.task_index() == 0) {
      return emit_total_of_nothing(out);
    }
    return advance({kAfterAllTime}, out);
  }

  bool holds_rows() const override {
    return !panes_.empty() || (!sliding_.empty() && aggregation_.window && aggregation_.window->spec.length);
  }

  void resume(int64_t written) override { panes_.resume(written); }

  void save(StateWriter& state) override {
    state.put_int(end_);
    state.put_int(*start_);
    panes_.save(state);
    sliding_.save(state);
  }

  void restore(StateReader& state) override {
    end_ = saved_time(state);
    *start_ = saved_time(state);
    panes_.restore(state);
    const bool panes_leave = aggregation_.window && aggregation_.window->spec.length;
    sliding_.restore(state, key_, panes_leave ? std::optional(end_) : std::nullopt);
    ByteReader::require(sliding_.empty() || (end_ != kBeforeAllTime && end_ != kAfterAllTime));
  }

 private:
  /// False while no window can have closed.
  bool settle_start(const WindowSpec& window, const Watermark& watermark) {
    if (watermark.earliest >= watermark.closed) return false;
    int64_t unsettled = kAfterAllTime;
    start_->compare_exchange_strong(unsettled, window.pane_start(watermark.earliest));
    return true;
  }

  Coroutine emit_total_of_nothing(Output& out) {
    Totals totals(panes_.computations());
    const Value key = Value::of_text("");
    Buffer<uint32_t> ids(1, 0);
    totals.intern({&key, 1}, ids.data());
    co_await emit({}, totals, ids, out);
  }

  Totals take_first_pane() {
    Totals totals = panes_.take_first();
    look_alikes_.show(totals.keys());
    return totals;
  }

  /// Where each window is one pane.
  Coroutine emit_panes(int64_t closed, Output& out) {
    while (!panes_.empty() && panes_.first().end <= closed) {
      const PaneBounds bounds = panes_.first();
      const Totals totals = take_first_pane();
      if (panes_.is_written(bounds.end)) continue;
      Buffer<uint32_t> ids;
      ids.resize(totals.size());
      std::iota(ids.begin(), ids.end(), 0);
      co_await emit(bounds, totals, ids, out);
    }
  }

  Coroutine slide(const WindowSpec& window, int64_t closed, Output& out) {
    // Running totals start anew behind those that were written.
    while (!window.length && !panes_.empty() && panes_.is_written(panes_.first().end)) panes_.take_first();
    while (!sliding_.empty() || !panes_.empty()) {
      // Empty windows are jumped over.
      const int64_t end = sliding_.empty() ? panes_.first().end : end_ + window.slide;
      if (end > closed) break;
      end_ = end;
      if (window.length) sliding_.leave(end - *window.length);
      if (!panes_.empty() && panes_.first().end == end)
        sliding_.enter(end, take_first_pane(), !window.length);
      if (panes_.is_written(end)) continue;
      // A pane from before the settled start was all but late. It counts, and its own window is the first.
      const int64_t start =
          window.length ? end - *window.length : std::min(start_->load(), end - window.slide);
      Buffer<uint32_t> ids = sliding_.present();
      co_await emit({end, start}, sliding_.totals(), ids, out);
    }
  }

  Coroutine emit(PaneBounds bounds, const Totals& totals, Buffer<uint32_t>& ids, Output& out) {
    if (aggregation_.top) keep_top(totals, *aggregation_.top, ids);
    for (const uint32_t id : ids) {
      emit_row(bounds, totals, id, out.stream());
      if (out.full()) co_await out.room();
    }
  }

  void emit_row(const PaneBounds& bounds, const Totals& totals, uint32_t id, Emitter& stream) {
    const std::span<Value> results = panes_.begin_row(bounds, totals.key(id), row_);
    for (size_t i = 0; i < results.size(); ++i) results[i] = totals.aggregator(i).result(id);
    stream.emit(row_);
  }

  /// Leaves the keys with the largest counts, in order, ties by key.
  void keep_top(const Totals& totals, size_t top, Buffer<uint32_t>& ids) const {
    using Entry = std::pair<int64_t, uint32_t>;
    const auto before = [&](const Entry& left, const Entry& right) {
      if (left.first != right.first) return left.first > right.first;
      return std::is_lt(key_.order(totals.key(left.second), totals.key(right.second)));
    };
    std::vector<Entry> best;
    int64_t least = INT64_MIN;
    const auto cut = [&] {
      if (best.size() <= top) return;
      std::ranges::nth_element(best, best.begin() + static_cast<ptrdiff_t>(top - 1), before);
      best.resize(top);
      least = best.back().first;
    };
    for (const uint32_t id : ids) {
      const int64_t count = totals.aggregator(0).result(id).as_int();
      if (count < least) continue;
      best.emplace_back(count, id);
      if (best.size() / 2 > top) cut();
    }
    cut();
    std::ranges::sort(best, before);
    ids.resize(best.size());
    std::ranges::transform(best, ids.begin(), &Entry::second);
  }

  const Aggregation& aggregation_;
  Context& context_;
  Panes panes_;
  SlidingTotals sliding_;
  /// Of the last window that `sliding_` stood at.
  int64_t end_ = kBeforeAllTime;
  std::shared_ptr<SharedStart> start_;
  KeyColumns key_;
  LookAlikes look_alikes_;
  std::vector<Value> row_;
};

}  // namespace

BoltFactory aggregating_tasks(Aggregation aggregation) {
  return tasks_of<AggregatingBolt>(std::move(aggregation));
}

}  // namespace storm
