#include <fmt/core.h>

#include <algorithm>

#include "engine/api/registry.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "operators/kit/child/given_tuples.h"
#include "operators/storm/multilang/connection.h"
#include "operators/storm/multilang/extra_ticks.h"
#include "operators/storm/multilang/heartbeats.h"
#include "operators/storm/multilang/tuple_allowance.h"
#include "operators/storm/multilang/tuple_values.h"

namespace storm {
namespace {

using namespace std::chrono_literals;
using multilang::Connection;
using multilang::Fault;
using multilang::Message;

constexpr size_t kMostUnwrittenBytes = 64 * kKiB;
/// A child that does not ack shows by heartbeats how far it is.
constexpr uint64_t kTuplesPerHeartbeat = 128;
constexpr Duration kHeartbeatPeriod = 1s;
constexpr size_t kMostRestarts = 3;

struct ShellBoltConfig : ShellConfig {
  bool acks = true;
  std::vector<Schema> inputs;
};

/// All times in here are child_time.
class ShellBolt final : public Bolt {
 public:
  ShellBolt(const ShellBoltConfig& config, Context& context)
      : config_(config),
        context_(context),
        topology_(context.for_child().topology_context()),
        given_(context.for_child().tracker(), topology_.message_timeout),
        meter_(context),
        values_(config.inputs.begin(), config.inputs.end()),
        connection_(std::make_unique<Connection>(config, topology_, context)) {}

  Coroutine process(Rows rows, Output& out) override {
    for (size_t row = 0; (row = give(rows, row)) < rows.size();) {
      pace();
      if (!can_give()) co_await wait();
      listen(out);
    }
    pace();
  }

  Coroutine tick(Output& /*out*/) override {
    if (can_write()) send_tick();
    pace();
    return {};
  }

  void input_exhausted() override { exhausted_ = true; }

  Coroutine finish(Output& out) override {
    ended_ = true;
    for (pace(); !done_; pace()) {
      co_await wait();
      listen(out);
    }
  }

  std::optional<int> awaited() const override { return connection_->child().fd(); }
  std::optional<Instant> alarm() const override { return next_duty() + context_.for_child().held_back(); }

  Coroutine wake(Output& out) override {
    listen(out);
    pace();
    return {};
  }

  uint64_t unsettled_rows() const override { return given_.unsettled(); }

  /// A checkpoint cannot hold the child's tuples, so it waits for their acks. Last comes a heartbeat's
  /// answer, since a child may ack a tuple first and then emit for it.
  Coroutine flush(Output& out) override {
    const bool seems_never_to_ack = given_.any_presumed() && !given_.any_answered();
    saving_ =
        context_.settings().saves_state && (!seems_never_to_ack || context_.for_child().at_last_checkpoint());
    if (awaits_acks()) {
      for (pace(); awaits_acks(); pace()) {
        co_await wait();
        listen(out);
      }
      if (connection_->greeted()) send_heartbeat();
    }
    saving_ = false;
    while (!done_ && (heartbeats_.owed() || heartbeats_.answered() < given_.last())) {
      if (connection_->greeted() && heartbeats_.covered() < given_.last()) send_heartbeat();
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

  bool awaits_acks() const { return (ended_ || saving_) && given_.unsettled() > 0; }
  bool can_write() {
    return connection_->greeted() && connection_->child().input().size() < kMostUnwrittenBytes;
  }
  bool can_give() { return can_write() && given_.ahead() < read_ahead_.limit(); }

  /// Gives the first row that the child cannot take yet.
  size_t give(const Rows& rows, size_t row) {
    const TopologyContext::Link& input = topology_.inputs[rows.input()];
    const TaskId sender = topology_.tasks.at(input.other).first + static_cast<TaskId>(rows.sender());
    for (const Instant time = now(); row < rows.size() && can_give(); ++row) {
      std::string message =
          multilang::tuple(given_.last() + 1, input, sender, values_[rows.input()].of(rows, row));
      connection_->send(message);
      given_.add(rows, row, std::move(message), time);
      if (given_.last() - heartbeats_.covered() >= kTuplesPerHeartbeat) send_heartbeat();
    }
    return row;
  }

  void send_heartbeat() {
    if (!heartbeats_.owed()) connection_->reset_silence();
    connection_->send(multilang::heartbeat());
    heartbeats_.sent(given_.last());
    next_heartbeat_ = now() + kHeartbeatPeriod;
  }

  void send_tick() { connection_->send(multilang::tick(topology_.tick.value_or(Duration()))); }

  /// Sends what is due of heartbeats, extra ticks and the end of the input. To be called before each pause.
  void pace() {
    if (connection_->greeted() && !connection_->hung_up()) send_due();
    connection_->child().flush();
    meter_.set_working(connection_->greeted() && given_.ahead() > 0);
    read_ahead_.measure(given_.passed(), meter_.total());
  }

  void send_due() {
    const bool owes_last_tick = ended_ && topology_.tick && !extra_ticks_.follows(given_.last());
    if (owes_last_tick || (wants_extra_tick() && now() >= extra_ticks_.next())) return send_extra_tick();
    if (ended_ && !std::exchange(beaten_at_end_, true)) return send_heartbeat();
    if (heartbeats_.owed()) return;
    if (ended_ && !awaits_acks()) return connection_->hang_up();
    if (awaits_acks() && given_.ahead() == 0 && (!topology_.tick || extra_ticks_.is_slowest())) note_wait();
    // Without an answer, a child that is slow to ack would seem to be at work all the while.
    if (given_.ahead() > 0 || now() >= next_heartbeat_) send_heartbeat();
  }

  void note_wait() {
    if (std::exchange(noted_wait_, true)) return;
    context_.note("acks", connection_->child().describe(
                              fmt::format("has tuples to ack, for which {} waits up to {} "
                                          "(topology.message.timeout.secs); if it never acks, "
                                          "set \"acks: false\"",
                                          ended_ ? "the end of its input" : "a checkpoint",
                                          format_duration(topology_.message_timeout))));
  }

  /// A child that works in batches needs ticks to let go of its last one.
  bool wants_extra_tick() const {
    return (exhausted_ || ended_ || saving_) && topology_.tick && !heartbeats_.owed() &&
           given_.ahead() == 0 && given_.unsettled() > 0;
  }

  void send_extra_tick() {
    extra_ticks_.sent(given_.last(), now());
    send_tick();
    send_heartbeat();
    beaten_at_end_ = ended_;
  }

  bool owes_answer() const { return !connection_->greeted() || connection_->hung_up() || heartbeats_.owed(); }
  Instant doubts_end() const { return connection_->silent_since() + kHeartbeatPeriod / 2; }

  Instant next_duty() const {
    Instant next = owes_answer() ? connection_->deadline() : next_heartbeat_;
    if (heartbeats_.only_doubts_left()) next = std::min(next, doubts_end());
    if (!connection_->greeted() || connection_->hung_up()) return next;
    if (wants_extra_tick()) next = std::min(next, extra_ticks_.next());
    return std::min(next, given_.next_expiry().value_or(next));
  }

  /// Takes what the child has said, and then minds the time.
  void listen(Output& out) {
    try {
      connection_->receive();
      while (const std::optional<Message> message = next_message()) take(*message, out);
      if (connection_->hung_up()) return see_off();
      if (const auto& exit = connection_->child().exit()) throw connection_->exit_fault(*exit);
      while (heartbeats_.only_doubts_left() && now() >= doubts_end()) {
        take_heartbeat_answer();
        // The child may only be slow, so the end of its input waits for a fresh answer.
        beaten_at_end_ = false;
      }
      if (owes_answer()) connection_->check_deadline();
      if (connection_->greeted()) expire();
    } catch (const Fault& fault) {
      recover(fault);
    }
  }

  void expire() {
    const bool had_presumed = given_.any_presumed();
    given_.expire(now());
    if (had_presumed || !given_.any_presumed()) return;
    context_.warn("timeout", connection_->child().describe(
                                 fmt::format("has not acked a tuple in {} (topology.message.timeout.secs), "
                                             "so that is taken as done; raise the "
                                             "timeout if it needs longer, or set \"acks: false\"",
                                             format_duration(topology_.message_timeout))));
  }

  /// Clients take the end of their input for an error, so an exit status says nothing. But a child that is
  /// killed has not finished with the tuples that it never acked.
  void see_off() {
    Child& child = connection_->child();
    const std::optional<ExitStatus> exit = child.exit();
    if (exit && exit->signal != 0 && given_.any_presumed()) throw connection_->exit_fault(*exit);
    done_ = exit || now() >= connection_->deadline();
    if (exit || !done_) return;
    child.kill();
    context_.warn("end",
                  child.describe(fmt::format(
                      "has been silent for {} (topology.subprocess.timeout.secs) after its input ended",
                      format_duration(topology_.subprocess_timeout))));
  }

  std::optional<Message> next_message() {
    const bool greeted = connection_->greeted();
    std::optional<Message> message = connection_->next();
    if (!greeted && connection_->greeted()) connection_->send(given_.resend(now()));
    return message;
  }

  void take(const Message& message, Output& out) {
    using enum Message::Kind;
    const bool after_error = std::exchange(after_error_, message.kind == Error);
    const std::optional<uint64_t> number = multilang::tuple_number(message.id.value_or(""));
    if (message.kind == Emit) {
      connection_->emit(message, given_.origin_for(message.anchors, now()), out);
    } else if (message.kind == Ack && number) {
      given_.ack(*number, now());
      restarts_ = 0;
    } else if (message.kind == Fail && number) {
      if (const auto lost = given_.fail(*number, now())) reject(*lost);
    } else if (message.kind == Sync) {
      after_error ? heartbeats_.doubt() : take_heartbeat_answer();
    } else if (message.kind == Unknown) {
      context_.warn("command", connection_->child().describe(fmt::format(
                                   "sent the unknown command {}, which is ignored", quote(message.text))));
    }
  }

  void take_heartbeat_answer() {
    const uint64_t passed = heartbeats_.answer();
    given_.pass(passed, now());
    if (config_.acks) return;
    const size_t unsettled = given_.unsettled();
    given_.presume_done(passed);
    if (given_.unsettled() < unsettled) restarts_ = 0;
  }

  void reject(const GivenTuples::Lost& lost) {
    const std::string tuple =
        lost.record ? "the tuple " + quote(*lost.record) : "a tuple that was taken as done";
    context_.reject({.origin = lost.origin,
                     .record = lost.record.value_or(""),
                     .cause = connection_->child().describe("failed " + tuple),
                     .remedy = "have it replayed with the spout's option \"reliable\""});
  }

  void recover(const Fault& fault) {
    Child& child = connection_->child();
    child.kill();
    if (connection_->hung_up() || !topology_.input_is_tracked || !given_.all_tracked())
      throw RunError(child.describe_failure(fault.what()));
    if (restarts_++ == kMostRestarts) {
      throw RunError(child.describe_failure(
          fmt::format("{}, having been started again {} times in a row", fault.what(), kMostRestarts)));
    }
    child.log(child.describe(fmt::format("{}; starting it again", fault.what())));
    if (connection_->greeted()) given_.abandon(now());
    connection_.reset();
    connection_ = std::make_unique<Connection>(config_, topology_, context_);
    heartbeats_ = {};
    after_error_ = beaten_at_end_ = false;
    extra_ticks_.restart();
  }

  const ShellBoltConfig& config_;
  Context& context_;
  TopologyContext topology_;
  GivenTuples given_;
  WorkMeter meter_;
  TupleAllowance read_ahead_;
  /// By input.
  std::vector<multilang::TupleValues> values_;
  std::unique_ptr<Connection> connection_;
  Heartbeats heartbeats_;
  Instant next_heartbeat_ = kHeartbeatPeriod;
  ExtraTicks extra_ticks_;
  /// Since the last ack.
  size_t restarts_ = 0;
  bool after_error_ = false;
  bool noted_wait_ = false;
  /// A checkpoint is due that is to have all that the child makes of its tuples.
  bool saving_ = false;
  /// Its spouts have nothing new to give.
  bool exhausted_ = false;
  /// Its input has ended, and a heartbeat has followed that.
  bool ended_ = false;
  bool beaten_at_end_ = false;
  /// The child is gone for good.
  bool done_ = false;
};

BoltPlan plan_shell_bolt(const Planning& planning) {
  const ShellBoltConfig config{plan_shell(planning), planning.options().flag("acks"),
                               collect(planning.inputs(), &Input::schema)};
  planning.demand_whole();
  return {.make = tasks_of<ShellBolt>(config),
          .streams = config.streams,
          .traits = {.keeps = planning.options().flag("stateless") ? Keeps::Nothing : Keeps::Foreign,
                     .depends_on = DependsOn::TasksAndOrder,
                     .timing = Timing::External,
                     .acking = Acking::ByItself,
                     .rejects = config.has_room_for_errors()},
          .emits = Emits::PerRow,
          .takes_ticks = true,
          .emits_unprompted = true};
}

}  // namespace

OperatorSpec shell_operator() {
  std::vector<OptionSpec> options = shell_options();
  options.push_back({.name = "acks",
                     .type = OptionType::Flag,
                     .help = "The child acks its tuples. If not, each is done once the child has answered a "
                             "heartbeat behind it.",
                     .fallback = "true",
                     .may_change = true});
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
              if "pidDir" in got:
                  at = got["context"]["source->stream->fields"]["read"]["default"].index("line")
                  send(pid=os.getpid())
              elif got["stream"] == "__heartbeat": send(command="sync")
              else:
                  send(command="emit", tuple=[got["tuple"][at].upper()], anchors=[got["id"]], need_task_ids=False)
                  send(command="ack", id=got["id"])
streams:
  - {from: read, to: shout}
)yaml",
          .plan = plan_shell_bolt};
}

}  // namespace storm
