#include "operators/kit/aggregation/panes.h"

namespace storm {
namespace {

using namespace std::chrono_literals;

constexpr Duration kDelay = 100ms;
constexpr size_t kMostBytes = 4 * kMiB;

/// Gathers one sending task's tuples into partials, and emits them every little while.
class CombiningBolt final : public Bolt {
 public:
  CombiningBolt(const Aggregation& aggregation, Context& context)
      : context_(context),
        panes_(aggregation, context),
        by_clock_(aggregation.window && !aggregation.window->spec.time),
        row_((aggregation.windowed() ? kWindowFields : 0) + aggregation.by.size() +
             aggregation.computations.size()) {}

  Coroutine process(Rows rows, Output& out) override {
    panes_.add(rows, out);
    unflushed_rows_ += rows.size();
    if (!flush_at_) flush_at_ = context_.now() + kDelay;
    return panes_.bytes() >= kMostBytes ? emit_all(out) : Coroutine();
  }

  std::optional<Instant> alarm() const override { return flush_at_; }
  uint64_t unsettled_rows() const override { return unflushed_rows_; }

  Coroutine wake(Output& out) override {
    flush_at_.reset();
    unflushed_rows_ = 0;
    return emit_all(out);
  }

  Coroutine advance(Watermark watermark, Output& out) override {
    // Which tuples are late is for the receiver to say.
    if (by_clock_) panes_.close(watermark.closed);
    return wake(out);
  }

  void resume(int64_t written) override { panes_.resume_combiner(written); }

  Coroutine flush(Output& out) override { return wake(out); }
  Coroutine finish(Output& out) override { return emit_all(out); }

 private:
  Coroutine emit_all(Output& out) {
    while (!panes_.empty()) {
      const PaneBounds bounds = panes_.first();
      const Totals totals = panes_.take_first();
      for (uint32_t id = 0; id < totals.size(); ++id) {
        emit_partial(bounds, totals, id, out.stream());
        if (out.full()) co_await out.room();
      }
    }
  }

  void emit_partial(const PaneBounds& bounds, const Totals& totals, uint32_t id, Emitter& stream) {
    TextStore states;
    const std::span<Value> rest = panes_.begin_row(bounds, totals.key(id), row_);
    for (size_t i = 0; i < rest.size(); ++i) rest[i] = totals.aggregator(i).save(id, states);
    stream.emit(row_);
  }

  Context& context_;
  Panes panes_;
  bool by_clock_;
  std::vector<Value> row_;
  std::optional<Instant> flush_at_;
  uint64_t unflushed_rows_ = 0;
};

}  // namespace

BoltFactory combining_tasks(Aggregation aggregation) {
  return tasks_of<CombiningBolt>(std::move(aggregation));
}

}  // namespace storm
