#include <deque>

#include "engine/api/registry.h"
#include "engine/api/saved_time.h"
#include "engine/base/text.h"

namespace storm {
namespace {

/// A number of tuples, or else a time.
struct Extent {
  std::optional<size_t> tuples;
  Duration time{};
};

struct WindowSizeConfig {
  Extent length;
  Extent slide;
};

class WindowSize final : public Bolt {
 public:
  WindowSize(const WindowSizeConfig& config, Context& context)
      : config_(config), context_(context), next_firing_(context.now() + config.slide.time) {}

  Coroutine process(Rows rows, Output& out) override {
    const Instant now = context_.now();
    fire_if_due(now, out.stream());
    const size_t slide = config_.slide.tuples.value_or(SIZE_MAX);
    for (size_t left = rows.size(); left > 0;) {
      const size_t taken = std::min(left, slide - since_firing_);
      add(taken, now);
      left -= taken;
      since_firing_ += taken;
      if (since_firing_ == slide) fire(now, out.stream());
    }
    return {};
  }

  std::optional<Instant> alarm() const override {
    return config_.slide.tuples || held_ == 0 ? std::nullopt : std::optional(next_firing_);
  }

  Coroutine wake(Output& out) override {
    fire_if_due(context_.now(), out.stream());
    return {};
  }

  bool holds_rows() const override { return since_firing_ > 0; }

  /// Times are saved as how far they are from now, so its windows stand still between runs.
  void save(StateWriter& state) override {
    const Instant now = context_.now();
    state.put_count(held_);
    state.put_count(since_firing_);
    state.put_int((next_firing_ - now).count());
    state.put_count(arrivals_.size());
    for (const auto& [time, tuples] : arrivals_) {
      state.put_int((time - now).count());
      state.put_count(tuples);
    }
  }

  void restore(StateReader& state) override {
    const Instant now = context_.now();
    held_ = state.count();
    since_firing_ = state.index(config_.slide.tuples.value_or(SIZE_MAX));
    next_firing_ = now + saved_duration(state);
    size_t unexplained = held_;
    for (size_t count = state.length(); count > 0; --count) {
      arrivals_.push_back({now + saved_duration(state), state.count()});
      const auto& [time, tuples] = arrivals_.back();
      ByteReader::require(tuples <= unexplained && (config_.slide.tuples || time < next_firing_));
      unexplained -= tuples;
    }
    ByteReader::require(config_.length.tuples ? arrivals_.empty() && held_ <= *config_.length.tuples
                                              : unexplained == 0);
  }

 private:
  struct Arrival {
    Instant time;
    size_t tuples;
  };

  void add(size_t tuples, Instant now) {
    held_ = std::min(held_ + tuples, config_.length.tuples.value_or(SIZE_MAX));
    if (config_.length.tuples) return;
    if (arrivals_.empty() || arrivals_.back().time != now) arrivals_.push_back({now, 0});
    arrivals_.back().tuples += tuples;
  }

  /// Fires the windows that ended by now, each as of its own end, so a late timer loses no tuple.
  void fire_if_due(Instant now, Emitter& stream) {
    if (config_.slide.tuples) return;
    const Duration slide = config_.slide.time;
    for (; next_firing_ <= now && held_ > 0; next_firing_ += slide) fire(next_firing_, stream);
    if (next_firing_ <= now) next_firing_ += ((now - next_firing_) / slide + 1) * slide;
  }

  void fire(Instant end, Emitter& stream) {
    for (; !arrivals_.empty() && arrivals_.front().time < end - config_.length.time; arrivals_.pop_front())
      held_ -= arrivals_.front().tuples;
    since_firing_ = 0;
    if (held_ > 0) stream.emit({Value::of_int(static_cast<int64_t>(held_))});
  }

  const WindowSizeConfig& config_;
  Context& context_;
  size_t held_ = 0;
  /// Kept only if the length is a time.
  std::deque<Arrival> arrivals_;
  size_t since_firing_ = 0;
  Instant next_firing_;
};

Extent plan_extent(const Planning& planning, std::string_view option) {
  const Node& written = planning.options().node(option);
  const Value number = written.value();
  if (number.is_int() && number.as_int() > 0) return {static_cast<size_t>(number.as_int())};
  const std::optional<Duration> time = parse_duration(written.text);
  if (time && *time >= std::chrono::milliseconds(1)) return {std::nullopt, *time};
  planning.read().expected(written, quote(option), "a number of tuples from 1, or a duration from 1ms");
  return {1};
}

BoltPlan plan_window_size(const Planning& planning) {
  return {.make = tasks_of<WindowSize>(
              WindowSizeConfig{plan_extent(planning, "length"), plan_extent(planning, "slide")}),
          .streams = {planning.stream({{"count", FieldType::Int}})},
          .traits = {.keeps = Keeps::State, .depends_on = DependsOn::Tasks}};
}

}  // namespace

OperatorSpec window_size_operator() {
  return {
      .name = "window-size",
      .summary = "Emits the count of the tuples in each task's window, which slides as Storm's windows do.",
      .options = {{.name = "length", .help = "A number of tuples, or a duration.", .required = true},
                  {.name = "slide",
                   .help = "The tuples or the time between two windows. The end of input fires none.",
                   .fallback = "1"}},
      .example = R"(spouts:
  - {id: load, type: generator, options: {count: 10}}
bolts:
  - {id: size, type: window-size, options: {length: 5, slide: 3}}
streams:
  - {from: load, to: size}
)",
      .plan = plan_window_size,
      .is_stand_in = true};
}

}  // namespace storm
