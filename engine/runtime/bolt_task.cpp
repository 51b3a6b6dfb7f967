#include "engine/runtime/frontier.h"
#include "engine/runtime/task.h"

namespace storm {
namespace {

class BoltTask final : public Task {
 public:
  BoltTask(Environment& environment, size_t component, size_t index)
      : Task(environment, component, index),
        frontier_(environment.plan, component_),
        progress_{.rounds = frontier_.rounds()},
        bolt_(component_.blueprint.make_bolt(context_)) {}
  ~BoltTask() override { life_.reset(); }

  void receive(std::vector<Message>&& messages) override { received_ = std::move(messages); }

 private:
  Work live() override {
    while (true) {
      co_await Pause{.reason = Pause::Reason::Input, .until = bolt_->alarm()};
      for (Message& message : received_) co_await take(std::move(message));
      if (frontier_.ended()) break;
      const std::optional<Instant> alarm = bolt_->alarm();
      if (alarm && *alarm <= context_.now()) co_await bolt_->wake(out_);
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

  Marker progress() const override { return progress_; }

  Frontier frontier_;
  Marker progress_;
  std::vector<Message> received_;
  std::unique_ptr<Bolt> bolt_;
};

}  // namespace

std::unique_ptr<Task> make_bolt_task(Environment& environment, size_t component, size_t index) {
  return std::make_unique<BoltTask>(environment, component, index);
}

}  // namespace storm
