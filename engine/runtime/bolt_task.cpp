#include "engine/runtime/frontier.h"
#include "engine/runtime/task.h"

namespace storm {
namespace {

std::optional<Instant> earlier(std::optional<Instant> one, std::optional<Instant> other) {
  return !one || (other && *other < *one) ? other : one;
}

class BoltTask final : public Task {
 public:
  BoltTask(Environment& environment, size_t component, size_t index)
      : Task(environment, component, index),
        frontier_(environment.plan, component_),
        progress_{.rounds = frontier_.rounds()},
        next_tick_(component_.tick),
        bolt_(component_.blueprint.make_bolt(context_)) {}
  ~BoltTask() override { life_.reset(); }

  void receive(std::vector<Message>&& messages) override { received_ = std::move(messages); }

 private:
  Work live() override {
    while (true) {
      co_await Pause{.reason = Pause::Reason::Input, .until = earlier(bolt_->alarm(), next_tick_)};
      for (Message& message : received_) co_await take(std::move(message));
      if (frontier_.ended()) break;
      const std::optional<Instant> alarm = bolt_->alarm();
      if (alarm && *alarm <= context_.now()) co_await bolt_->wake(out_);
      if (tick_is_due()) co_await bolt_->tick(out_);
      if (!bolt_->holds_rounds()) progress_.rounds = frontier_.rounds();
    }
    co_await bolt_->finish(out_);
  }

  Work take(Message message) {
    if (message.marker) {
      frontier_.note(message.channel, std::move(message.marker));
      co_return;
    }
    co_await out_.room();
    const size_t count = message.rows.size;
    stats_.executed += count;
    stats_.remote += message.remote ? count : 0;
    stats_.queue_wait_s += to_seconds(context_.now() - message.sent) * static_cast<double>(count);
    co_await bolt_->process(Rows(message.rows, message.input), out_);
  }

  /// Ticks that a busy task missed are not made up for.
  bool tick_is_due() {
    if (!next_tick_ || *next_tick_ > context_.now()) return false;
    next_tick_ = (context_.now() / *component_.tick + 1) * *component_.tick;
    return true;
  }

  Marker progress() const override { return progress_; }

  Frontier frontier_;
  Marker progress_;
  std::optional<Instant> next_tick_;
  std::vector<Message> received_;
  std::unique_ptr<Bolt> bolt_;
};

}  // namespace

std::unique_ptr<Task> make_bolt_task(Environment& environment, size_t component, size_t index) {
  return std::make_unique<BoltTask>(environment, component, index);
}

}  // namespace storm
