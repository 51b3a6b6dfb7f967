#include <fmt/core.h>

#include <algorithm>

#include "engine/api/registry.h"
#include "engine/data/errors.h"
#include "engine/data/text.h"
#include "operators/process/given_tuples.h"
#include "operators/process/heartbeats.h"
#include "operators/process/session.h"

namespace storm {
namespace {

using namespace std::chrono_literals;
using multilang::Fault;
using multilang::Message;
using multilang::Session;

/// Clients read ahead without bound while they wait for task ids, so the pipe alone does not hold them back.
constexpr uint64_t kMostAhead = 512;
constexpr size_t kMostUnwrittenBytes = 64 * kKiB;
/// A child that does not ack shows by heartbeats how far it is.
constexpr uint64_t kTuplesPerHeartbeat = 128;
constexpr Duration kHeartbeatPeriod = 1s;
/// Extra ticks come at first at once, then ever more slowly.
constexpr Duration kFirstTickGap = 1ms;
constexpr Duration kLongestTickGap = 100ms;
constexpr size_t kMostRestarts = 3;

/// All times in here are child_time.
class ShellBolt final : public Bolt {
 public:
  ShellBolt(const ShellConfig& config, Context& context)
      : config_(config),
        context_(context),
        wiring_(context.wiring()),
        given_(context.tracker(), wiring_.message_timeout),
        meter_(context),
        session_(std::make_unique<Session>(config, wiring_, context)) {}

  Work process(Rows rows, Output& out) override {
    for (size_t row = 0; (row = give(rows, row)) < rows.size();) {
      pace();
      if (!can_give()) co_await wait();
      listen(out);
    }
    pace();
  }

  Work tick(Output& /*out*/) override {
    if (can_write()) send_tick();
    pace();
    return {};
  }

  void input_exhausted() override { exhausted_ = true; }

  Work finish(Output& out) override {
    ended_ = true;
    for (pace(); !done_; pace()) {
      co_await wait();
      listen(out);
    }
  }

  std::optional<int> awaited() const override { return session_->child().fd(); }
  std::optional<Instant> alarm() const override { return next_duty() + context_.held_back(); }

  Work wake(Output& out) override {
    listen(out);
    pace();
    return {};
  }

  uint64_t unsettled_rows() const override { return given_.unsettled(); }

  /// Only a heartbeat's answer will do, since a child may ack a tuple first and then emit for it.
  Work flush(Output& out) override {
    while (!done_ && heartbeats_.answered() < given_.last()) {
      if (session_->greeted() && heartbeats_.covered() < given_.last()) send_heartbeat();
      pace();
      co_await wait();
      listen(out);
    }
    pace();
  }

  bool holds_rows() const override { return !done_ && given_.unsettled() > 0; }

 private:
  Instant now() const { return child_time(context_); }
  Pause wait() const { return {Pause::Reason::Idle, alarm(), awaited()}; }

  bool can_write() { return session_->greeted() && session_->child().input().size() < kMostUnwrittenBytes; }
  bool can_give() { return can_write() && given_.ahead() < kMostAhead; }

  /// Gives the first row that the child cannot take yet.
  size_t give(const Rows& rows, size_t row) {
    const Wiring::Link& input = wiring_.inputs[rows.input()];
    const TaskId sender = wiring_.tasks.at(input.other).first + static_cast<TaskId>(rows.sender());
    for (const Instant time = now(); row < rows.size() && can_give(); ++row) {
      std::string message = multilang::tuple(given_.last() + 1, input, sender, rows, row);
      session_->send(message);
      given_.add(rows.origin(row), std::move(message), time);
      if (given_.last() - heartbeats_.covered() >= kTuplesPerHeartbeat) send_heartbeat();
    }
    return row;
  }

  void send_heartbeat() {
    if (!heartbeats_.owed()) session_->reset_silence();
    session_->send(multilang::heartbeat());
    heartbeats_.sent(given_.last());
    next_heartbeat_ = now() + kHeartbeatPeriod;
  }

  void send_tick() { session_->send(multilang::tick(wiring_.tick.value_or(Duration()))); }

  /// Sends what is due of heartbeats, extra ticks and the end of the input. To be called before each pause.
  void pace() {
    if (session_->greeted() && !session_->hung_up()) send_due();
    session_->child().flush();
    meter_.set_working(session_->greeted() && given_.ahead() > 0);
  }

  void send_due() {
    const bool owes_last_tick = ended_ && wiring_.tick && ticked_behind_ != given_.last();
    if (owes_last_tick || (wants_extra_tick() && now() >= next_extra_tick_)) return send_extra_tick();
    if (ended_ && !std::exchange(beaten_at_end_, true)) return send_heartbeat();
    if (heartbeats_.owed()) return;
    if (ended_ && !wants_extra_tick() && (!guessed_ || given_.unsettled() == 0)) return session_->hang_up();
    // Without an answer, a child that is slow to ack would seem to be at work all the while.
    if (given_.ahead() > 0 || now() >= next_heartbeat_) send_heartbeat();
  }

  /// A child that works in batches needs ticks to let go of its last one.
  bool wants_extra_tick() const {
    return (exhausted_ || ended_) && wiring_.tick && !heartbeats_.owed() && given_.ahead() == 0 &&
           given_.unsettled() > 0;
  }

  void send_extra_tick() {
    tick_gap_ = ticked_behind_ == given_.last() ? std::min(2 * tick_gap_, kLongestTickGap) : kFirstTickGap;
    next_extra_tick_ = now() + tick_gap_;
    ticked_behind_ = given_.last();
    send_tick();
    send_heartbeat();
    beaten_at_end_ = ended_;
  }

  bool owes_answer() const { return !session_->greeted() || session_->hung_up() || heartbeats_.owed(); }
  Instant doubts_end() const { return session_->silent_since() + kHeartbeatPeriod / 2; }

  Instant next_duty() const {
    Instant next = owes_answer() ? session_->deadline() : next_heartbeat_;
    if (heartbeats_.only_doubts_left()) next = std::min(next, doubts_end());
    if (!session_->greeted() || session_->hung_up()) return next;
    if (wants_extra_tick()) next = std::min(next, next_extra_tick_);
    return std::min(next, given_.next_expiry().value_or(next));
  }

  /// Takes what the child has said, and then minds the time.
  void listen(Output& out) {
    try {
      session_->receive();
      while (const std::optional<Message> message = next_message()) take(*message, out);
      if (const auto& exit = session_->child().exit()) throw session_->exit_fault(*exit);
      while (heartbeats_.only_doubts_left() && now() >= doubts_end()) {
        given_.pass(heartbeats_.answer(), now());
        // The child may only be slow, so the end of its input waits for a fresh answer and for its acks.
        guessed_ = true;
        beaten_at_end_ = false;
      }
      if (owes_answer()) session_->check_deadline();
      if (session_->greeted() && !session_->hung_up()) given_.expire(now());
    } catch (const Fault& fault) {
      recover(fault);
    }
  }

  std::optional<Message> next_message() {
    const bool greeted = session_->greeted();
    std::optional<Message> message = session_->next();
    if (!greeted && session_->greeted()) session_->send(given_.resend(now()));
    return message;
  }

  void take(const Message& message, Output& out) {
    using enum Message::Kind;
    const bool after_error = std::exchange(after_error_, message.kind == Error);
    const std::optional<uint64_t> number = multilang::tuple_number(message.id.value_or(""));
    if (message.kind == Emit) {
      session_->emit(message, given_.origin_for(message.anchors, now()), out);
    } else if (message.kind == Ack && number) {
      given_.ack(*number, now());
      restarts_ = 0;
    } else if (message.kind == Fail && number) {
      given_.fail(*number, now());
      if (!given_.all_tracked())
        context_.warn("fail", "its child has failed a tuple, and only those that are tracked are replayed");
    } else if (message.kind == Sync) {
      after_error ? heartbeats_.doubt() : given_.pass(heartbeats_.answer(), now());
    } else if (message.kind == Unknown) {
      context_.warn("command", "ignoring its child's unknown command " + quote(message.text));
    }
  }

  void recover(const Fault& fault) {
    Child& child = session_->child();
    const bool exited = child.exit().has_value();
    child.kill();
    if (session_->hung_up()) {
      if (!exited)
        context_.warn("end", child.describe(fmt::format("{} after its input ended", fault.what())));
      done_ = true;
      return;
    }
    if (!wiring_.input_is_tracked || !given_.all_tracked())
      throw RunError(child.describe_failure(fault.what()));
    if (restarts_++ == kMostRestarts) {
      throw RunError(child.describe_failure(
          fmt::format("{}, having been started again {} times in a row", fault.what(), kMostRestarts)));
    }
    child.log(child.describe(fmt::format("{}; starting it again", fault.what())));
    if (session_->greeted()) given_.abandon(now());
    session_.reset();
    session_ = std::make_unique<Session>(config_, wiring_, context_);
    heartbeats_ = {};
    after_error_ = guessed_ = beaten_at_end_ = false;
    ticked_behind_.reset();
  }

  const ShellConfig& config_;
  Context& context_;
  Wiring wiring_;
  GivenTuples given_;
  WorkMeter meter_;
  std::unique_ptr<Session> session_;
  Heartbeats heartbeats_;
  Instant next_heartbeat_ = kHeartbeatPeriod;
  /// The tuple that the latest extra tick came behind.
  std::optional<uint64_t> ticked_behind_;
  Instant next_extra_tick_{};
  Duration tick_gap_{};
  /// Since the last ack.
  size_t restarts_ = 0;
  bool after_error_ = false;
  /// A doubtful sync has been taken for an answer.
  bool guessed_ = false;
  /// Its spouts have nothing new to give; its input has ended; that has been followed by a heartbeat; the
  /// child is gone for good.
  bool exhausted_ = false;
  bool ended_ = false;
  bool beaten_at_end_ = false;
  bool done_ = false;
};

Blueprint plan_shell_bolt(const Planning& planning) {
  const ShellConfig config = plan_shell(planning);
  return {.make_bolt = tasks_of<ShellBolt>(config),
          .streams = config.streams,
          .takes_ticks = true,
          .external = true,
          .tracks_itself = true,
          .passes_origins = true,
          .depends_on_tasks = true,
          .depends_on_order = true,
          .keeps = planning.options().flag("stateless") ? Keeps::Nothing : Keeps::Foreign};
}

}  // namespace

OperatorSpec shell_operator() {
  std::vector<OptionSpec> options = shell_options();
  options.push_back(
      {.name = "stateless",
       .type = OptionType::Flag,
       .help = "The child keeps nothing of a tuple that it has acked, so a cluster may restart it.",
       .fallback = "false"});
  return {.name = "shell",
          .summary = "Runs a bolt written for Storm's multilang protocol, one child process a task.",
          .options = std::move(options),
          .example = R"yaml(spouts:
  - {id: read, type: line-reader, options: {reliable: true}}
bolts:
  - id: shout
    type: shell
    options:
      fields: [loud]
      command:  # Usually a file, as in [python3, shout.py].
        - python3
        - -uc
        - |
          import json, os, sys
          def send(**message): print(json.dumps(message), "end", sep="\n")
          for got in (json.loads(line) for line in sys.stdin if line != "end\n"):
              if "pidDir" in got: send(pid=os.getpid())
              elif got["stream"] == "__heartbeat": send(command="sync")
              else:
                  send(command="emit", tuple=[got["tuple"][0].upper()], anchors=[got["id"]], need_task_ids=False)
                  send(command="ack", id=got["id"])
streams:
  - {from: read, to: shout}
)yaml",
          .plan = plan_shell_bolt};
}

}  // namespace storm
