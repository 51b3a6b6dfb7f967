#include <algorithm>

#include "engine/api/registry.h"

namespace storm {
namespace {

using namespace std::chrono_literals;

/// Cheap tuples are taken together until they cost this much, since no timer is finer.
constexpr Duration kStep = 1ms;
/// A timer's delay is made up for on the next tuples, up to this much.
constexpr Duration kMostCredit = 20ms;

struct WorkConfig {
  std::vector<FieldRef> fields;
  bool uses_core;
  size_t fanout;
};

class WorkBolt final : public Bolt {
 public:
  WorkBolt(const WorkConfig& config, Context& context) : config_(config), context_(context) {}

  Coroutine process(Rows rows, Output& out) override {
    const Duration cost = context_.setup().cost();
    size_t step = std::max<size_t>(1, out.stream().batch_rows() / std::max<size_t>(1, config_.fanout));
    if (cost > Duration()) step = std::clamp(static_cast<size_t>(kStep / cost), size_t{1}, step);
    for (size_t done = 0; done < rows.size(); done += step) {
      const Rows part = rows.part(done, step);
      if (cost > Duration()) co_await spend(cost * static_cast<int64_t>(part.size()));
      emit_copies(part, out.stream());
      // Any wait for room comes here, so that none is mistaken for a late timer.
      co_await (cost > Duration() ? Pause::yield() : out.room());
    }
  }

 private:
  Coroutine spend(Duration time) {
    if (config_.uses_core) {
      context_.clock().burn(time);
      co_return;
    }
    const Instant due = context_.now() + time - credit_;
    while (context_.now() < due) co_await Pause{.reason = Pause::Reason::Busy, .until = due};
    credit_ = std::min(context_.now() - due, kMostCredit);
  }

  void emit_copies(const Rows& rows, Emitter& stream) {
    parents_.resize(rows.size() * config_.fanout);
    for (uint32_t row = 0; row < rows.size(); ++row) {
      std::fill_n(parents_.data() + row * config_.fanout, config_.fanout, row);
    }
    stream.pass_on(rows, parents_, config_.fields);
  }

  const WorkConfig& config_;
  Context& context_;
  Duration credit_{};
  Buffer<uint32_t> parents_;
};

BoltPlan plan_work(const Planning& planning) {
  const WorkConfig config{planning.all_fields(), planning.options().text("mode") == "cpu",
                          static_cast<size_t>(planning.options().integer("fanout"))};
  const StreamSpec stream = planning.passed_stream({config.fields.begin(), config.fields.end()});
  return {.make = tasks_of<WorkBolt>(config),
          .streams = {stream},
          .traits = {.timing = config.uses_core ? Timing::Computes : Timing::Waits},
          .emits = Emits::PerRow};
}

}  // namespace

OperatorSpec work_operator() {
  return {
      .name = "work",
      .summary = "Spends the component's cost on each tuple and passes it on: a stand-in for a real step.",
      .options = {{.name = "mode",
                   .type = OptionType::Choice,
                   .help = "wait keeps the executor busy without using a core; cpu uses one.",
                   .fallback = "wait",
                   .choices = {"wait", "cpu"}},
                  {.name = "fanout",
                   .type = OptionType::Integer,
                   .help = "How many times to emit each tuple.",
                   .fallback = "1",
                   .most = 1'000'000}},
      .example = R"(spouts:
  - {id: mail, type: generator, options: {count: 40}}
bolts:
  - {id: send, type: work, cost: 2ms, parallelism: 4}
  - {id: end, type: discard}
streams:
  - {from: mail, to: send}
  - {from: send, to: end}
)",
      .plan = plan_work};
}

}  // namespace storm
