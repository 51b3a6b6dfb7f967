#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/plan/lint.h"

namespace storm {
namespace {

using Shape = WindowSpec::Shape;

/// What is upstream of a component.
struct Upstream {
  /// The bolt whose windows its input is in, if any.
  const Component* maker_of_windows = nullptr;
  /// Time comes from some spout with no bolt on the way that holds it still in a silence.
  bool hears_silence = false;
  /// Its spouts all end, and start at once.
  bool is_one_burst = true;
};

Upstream upstream_of(const Plan& plan, const Component& component, std::span<const Upstream> earlier) {
  if (component.is_spout()) {
    return {.hears_silence = true,
            .is_one_burst = component.as_spout.lifetime == Lifetime::Files && !component.start_after &&
                            component.start_delay == Duration()};
  }
  Upstream all;
  for (const size_t input : component.inputs) {
    const Edge& edge =
        plan.is_combined(plan.edges[input]) ? plan.feed_of(plan.edges[input]) : plan.edges[input];
    if (edge.signals) continue;
    const Component& sender = plan.components[edge.from];
    const std::optional<WindowSpec>& window = sender.window();
    const Upstream& theirs = earlier[edge.from];
    if (all.maker_of_windows == nullptr && plan.stream_of(edge).schema.windowed)
      all.maker_of_windows = window && window->shape != Shape::Ordered ? &sender : theirs.maker_of_windows;
    all.hears_silence =
        all.hears_silence || (window ? !window->time || window->runs_on : theirs.hears_silence);
    all.is_one_burst = all.is_one_burst && theirs.is_one_burst;
  }
  return all;
}

/// Tried in each month of a year.
bool nests_in(const WindowSpec& inner, const WindowSpec& outer) {
  constexpr int64_t kYear2026 = 1'767'225'600'000;
  constexpr int64_t kMonth = 2'629'746'000;
  for (int64_t month = 0; month < 12; ++month) {
    const int64_t start = outer.pane_start(kYear2026 + month * kMonth);
    const int64_t end = outer.pane_end(start);
    if (inner.pane_start(start) != start || inner.pane_start(end) != end) return false;
  }
  return true;
}

void check_behind_windows(const Component& bolt, const Component& maker, Diagnostics& diagnostics) {
  const WindowSpec& inner = *maker.window();
  const std::optional<WindowSpec>& outer = bolt.window();
  if (outer && outer->follows_input && outer->has_panes() && inner.tumbles() && !nests_in(inner, *outer)) {
    diagnostics.warn(outer->place,
                     fmt::format("some windows of {} lie across two of these, and count wholly in the first",
                                 quote(maker.id)),
                     "give both the same zone, and this a multiple of that length");
  }
  const bool gathers =
      bolt.keying() && bolt.as_bolt.emits == Emits::Gathered && bolt.keying()->result != Keying::Result::Join;
  if (!outer && gathers && inner.shape == Shape::Sessions) {
    diagnostics.warn(bolt.place,
                     fmt::format("{} works inside each window, and every session of {} is one of its own",
                                 quote(bolt.id), quote(maker.id)),
                     "give it a window such as {length: 1d, time: window_start}");
  }
}

}  // namespace

void lint_time(const Plan& plan, Diagnostics& diagnostics) {
  std::vector<Upstream> all;
  for (const Component& bolt : plan.components) {
    const Upstream upstream = upstream_of(plan, bolt, all);
    all.push_back(upstream);
    if (bolt.hidden) continue;
    if (upstream.maker_of_windows != nullptr)
      check_behind_windows(bolt, *upstream.maker_of_windows, diagnostics);
    if (bolt.window() && bolt.window()->runs_on && !upstream.hears_silence) {
      diagnostics.warn(bolt.window()->place,
                       R"("run-on" does nothing here, since an earlier bolt holds time still)",
                       R"(give "idle" and "run-on" to the first bolt that has a "lag")");
    }
    if (bolt.keying() && bolt.keying()->result == Keying::Result::Join && bolt.as_bolt.needs_order &&
        upstream.is_one_burst) {
      diagnostics.warn(bolt.place,
                       "its files are read at the same time, so which row is the latest is up to chance",
                       R"(give it a "time", or start one spout "after" the other)");
    }
  }
}

}  // namespace storm
