#include "operators/kit/aggregation/totalling.h"
#include "operators/kit/windows/panes.h"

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
        totalling_(aggregation, context),
        store_(gathering_layout(aggregation.gathering, totalling_), kMostBytes, context),
        panes_(aggregation.gathering, totalling_, store_, context),
        by_clock_(aggregation.gathering.window && !aggregation.gathering.window->time) {}

  Coroutine process(Rows rows, Output& out) override {
    panes_.add(rows);
    unflushed_rows_ += rows.size();
    if (!flush_at_) flush_at_ = context_.now() + kDelay;
    return store_.bytes() >= kMostBytes ? wake(out) : Coroutine();
  }

  std::optional<Instant> alarm() const override { return flush_at_; }
  uint64_t unsettled_rows() const override { return unflushed_rows_; }

  Coroutine wake(Output& out) override {
    panes_.settle();
    for (; !store_.tables().empty(); store_.drop_first()) {
      const auto& [pane, keys] = *store_.tables().begin();
      for (uint32_t id = 0; id < keys->size(); ++id) {
        totalling_.emit_partial(pane, *keys, id, out.stream());
        if (out.full()) co_await out.room();
      }
    }
    flush_at_.reset();
    unflushed_rows_ = 0;
  }

  Coroutine advance(Watermark watermark, Output& out) override {
    if (by_clock_) panes_.finder()->close(watermark.closed);
    return wake(out);
  }

  Coroutine flush(Output& out) override { return wake(out); }
  Coroutine finish(Output& out) override { return wake(out); }

 private:
  Context& context_;
  Totalling totalling_;
  /// It is emptied instead of being spilled.
  KeyedStore store_;
  Panes panes_;
  bool by_clock_;
  std::optional<Instant> flush_at_;
  uint64_t unflushed_rows_ = 0;
};

}  // namespace

BoltFactory combining_tasks(Aggregation aggregation) {
  return tasks_of<CombiningBolt>(std::move(aggregation));
}

}  // namespace storm
