#include <fmt/core.h>

#include <cmath>

#include "engine/api/registry.h"
#include "engine/api/saved_time.h"
#include "engine/base/text.h"
#include "operators/kit/sampling/key_distribution.h"

namespace storm {
namespace {

using namespace std::chrono_literals;

const std::vector<EntrySpec> kPhaseEntries = {{"rate", OptionType::Number}, {"for", OptionType::Period}};

constexpr int64_t kMostTuples = int64_t{1} << 47;
constexpr int64_t kMostKeys = 1'000'000'000'000;
/// A skewed distribution keeps a table of its keys.
constexpr int64_t kMostZipfKeys = 100'000'000;
/// At high rates tuples leave together, this often.
constexpr Duration kLeastSleep = 1ms;

/// Tuples that are due evenly over a stretch of time.
struct Phase {
  uint64_t tuples = 0;
  Duration length{};

  Duration due(uint64_t index) const {
    return Duration(static_cast<int64_t>(static_cast<__int128_t>(length.count()) * index / tuples));
  }
  /// How many are due once this much of it has passed.
  uint64_t due_by(Duration passed) const {
    if (passed >= length) return tuples;
    if (passed < Duration()) return 0;
    return static_cast<uint64_t>((static_cast<__int128_t>(passed.count() + 1) * tuples - 1) / length.count() +
                                 1);
  }
};

struct GeneratorConfig {
  std::vector<Phase> phases;
  uint64_t keys;
  double zipf;
  KeyDistribution::HotKeys hot;
};

/// The tasks take turns: of n, each emits every n-th tuple.
class Generator final : public Spout {
 public:
  Generator(const GeneratorConfig& config, Context& context)
      : config_(config),
        context_(context),
        keys_(context.setup().shared<KeyDistribution>(config.keys, config.zipf, config.hot,
                                                      context.settings().seed, context.component_id())),
        next_(context.task_index()) {}

  Coroutine run(Source& source, Output& out) override {
    const Instant start = context_.now() - passed_before_;
    start_ = start;
    for (const Phase& phase : config_.phases) {
      const Instant phase_start = start + phase_offset_;
      while (next_ < phase_first_ + phase.tuples) {
        const Instant now = context_.now();
        const uint64_t due_end = phase_first_ + phase.due_by(now - phase_start);
        emit_until(due_end, phase, source, out.stream());
        if (next_ >= phase_first_ + phase.tuples) break;
        const Instant next_due = phase_start + phase.due(next_ - phase_first_);
        co_await (next_ < due_end ? Pause::yield()
                                  : Pause::until_time(std::max(next_due, now + kLeastSleep)));
      }
      phase_first_ += phase.tuples;
      phase_offset_ += phase.length;
    }
    while (context_.now() < start + phase_offset_) co_await Pause::until_time(start + phase_offset_);
  }

  uint64_t backlog(Instant now) const override {
    if (now <= start_.load()) return 0;
    // Tuples that only wait to leave together are on time, and those of a `count` have no time to keep.
    Duration passed = now - start_.load() - 2 * kLeastSleep;
    uint64_t due = 0;
    for (const Phase& phase : config_.phases) {
      if (phase.length > Duration()) due += phase.due_by(passed);
      passed -= phase.length;
    }
    const uint64_t next = sent_until_;
    return due > next ? (due - next - 1) / context_.task_count() + 1 : 0;
  }

  /// Its schedule stands still between runs.
  void save(StateWriter& state) override {
    state.put_count(next_);
    state.put_int(
        (start_.load() == Instant::max() ? passed_before_ : context_.now() - start_.load()).count());
  }

  void restore(StateReader& state, bool /*ended*/) override {
    sent_until_ = next_ = state.index(kMostTuples + context_.task_count());
    passed_before_ = saved_duration(state);
  }

 private:
  /// At most one batch of this task's tuples with numbers below `end`.
  void emit_until(uint64_t end, const Phase& phase, Source& source, Emitter& stream) {
    if (next_ >= end) return;
    const uint64_t step = context_.task_count();
    const size_t count = std::min<uint64_t>((end - next_ + step - 1) / step, stream.batch_rows());
    const NewRows rows = stream.extend(count);
    const std::span<Value> keys = rows.column(0);
    const std::span<Value> numbers = rows.column(1);
    const std::span<Value> times = rows.column(2);
    for (size_t i = 0; i < count; ++i, next_ += step) {
      keys[i] = stream.text().keep(keys_->key_of(next_));
      numbers[i] = Value::of_int(static_cast<int64_t>(next_));
      times[i] = Value::of_int((phase_offset_ + phase.due(next_ - phase_first_)) / 1ms);
    }
    rows.number_from(source.take(count));
    sent_until_ = next_;
  }

  const GeneratorConfig& config_;
  Context& context_;
  std::shared_ptr<const KeyDistribution> keys_;
  uint64_t next_;
  /// In earlier runs.
  Duration passed_before_{};
  /// For `backlog`: when it started, and `next_` as of its last batch.
  std::atomic<Instant> start_ = Instant::max();
  std::atomic<uint64_t> sent_until_ = next_;
  /// The tuples and the time of the phases before the present one.
  uint64_t phase_first_ = 0;
  Duration phase_offset_{};
};

uint64_t tuples_of(const Pace& pace) {
  return static_cast<uint64_t>(std::round(pace.rate * to_seconds(pace.length)));
}

std::vector<Pace> plan_schedule(const Planning& planning) {
  const NodeReader read = planning.read();
  std::vector<Pace> schedule;
  double tuples = 0;
  double seconds = 0;
  for (const Node& entry : planning.options().node("phases").items) {
    if (!read.map(entry, "a phase", entry_names(kPhaseEntries))) continue;
    std::optional<double> rate;
    std::optional<Duration> length;
    if (const Node* node = read.required(entry, "a phase", "rate")) rate = read.number(*node, "\"rate\"");
    if (const Node* node = read.required(entry, "a phase", "for")) length = read.duration(*node, "\"for\"");
    if (!rate || !length) continue;
    tuples += std::round(*rate * to_seconds(*length));
    seconds += to_seconds(*length);
    if (tuples > kMostTuples || seconds > to_seconds(kLongestDuration)) {
      planning.diagnostics().error(
          entry.place, fmt::format("the phases pass the limit of {} tuples or 100 years", kMostTuples));
      break;
    }
    schedule.push_back({*length, *rate});
  }
  return schedule;
}

KeyDistribution::HotKeys plan_hot_keys(const Planning& planning) {
  constexpr double kRounding = 1e-9;
  KeyDistribution::HotKeys hot;
  if (!planning.options().has("hot")) return hot;
  const Node& shares = planning.options().node("hot");
  double sum = 0;
  for (size_t i = 0; i < shares.keys.size(); ++i) {
    const std::string& key = shares.keys[i].text;
    hot.emplace_back(key, planning.read().number(shares.items[i], "the share of " + quote(key)).value_or(0));
    sum += hot.back().second;
  }
  if (sum > 1 + kRounding) {
    planning.error("hot", fmt::format("these shares add up to {:g}, more than 1", sum), "a quarter is 0.25");
  }
  return hot;
}

SpoutPlan plan_generator(const Planning& planning) {
  const Options& options = planning.options();
  GeneratorConfig config{.keys = static_cast<uint64_t>(options.integer("keys")),
                         .zipf = options.number("zipf"),
                         .hot = plan_hot_keys(planning)};
  if (options.is_written("count") == options.is_written("phases")) {
    planning.error("count", R"(a generator takes either "count" or "phases")");
  }
  const std::vector<Pace> schedule = options.has("phases") ? plan_schedule(planning) : std::vector<Pace>();
  for (const Pace& pace : schedule) config.phases.push_back({tuples_of(pace), pace.length});
  if (const auto count = options.optional_count("count")) config.phases = {{*count}};
  if (config.zipf > 0 && config.keys > kMostZipfKeys) {
    planning.error("keys", fmt::format("with \"zipf\", the limit is {} keys", kMostZipfKeys));
  }
  return {.make = tasks_of<Generator>(std::move(config)),
          .streams = {planning.stream(
              {{"key", FieldType::Text}, {"seq", FieldType::Int}, {"ts", FieldType::Int}})},
          .traits = {.keeps = Keeps::State},
          // A `count` has no pace, and its run may have been cut short.
          .lifetime = options.has("count") ? Lifetime::Unknown : Lifetime::Repeatable,
          .schedule = schedule};
}

}  // namespace

OperatorSpec generator_operator() {
  return {.name = "generator",
          .summary = "Makes up a load: tuples of key, seq (0, 1, …) and ts (when due, in ms from its start).",
          .options = {{.name = "count",
                       .type = OptionType::Integer,
                       .help = "Emit this many, all due at once.",
                       .most = kMostTuples},
                      {.name = "phases",
                       .type = OptionType::List,
                       .help = "Or a list of {rate, for}: tuples a second over all tasks, and for how long.",
                       .entries = kPhaseEntries},
                      {.name = "keys",
                       .type = OptionType::Integer,
                       .help = "The number of keys: k0, k1, … They follow --seed.",
                       .fallback = "1000",
                       .least = 1,
                       .most = kMostKeys},
                      {.name = "zipf",
                       .type = OptionType::Number,
                       .help = "The skew: key i has the weight 1 / (i + 1)^zipf.",
                       .fallback = "0"},
                      {.name = "hot",
                       .type = OptionType::Map,
                       .help = "Further keys, each with its share of all tuples."}},
          .example = R"(spouts:
  - id: posts
    type: generator
    options:
      phases: [{rate: 5000, for: 100ms}]
      keys: 3
      hot: {"#worldcup": 0.25}
bolts:
  - {id: count, type: counter}
streams:
  - {from: posts, to: count}
)",
          .plan = plan_generator};
}

}  // namespace storm
