#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "engine/api/registry.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "operators/storm/multilang/connection.h"

namespace storm {
namespace {

using namespace std::chrono_literals;
using multilang::Fault;
using multilang::Message;

/// A child that had nothing to give is asked again after a rest, which grows while that lasts.
constexpr Duration kShortestRest = 1ms;
constexpr Duration kLongestRest = 16ms;
/// storm.js answers `activate` and `deactivate` only if the spout defines them.
constexpr Duration kCourtesy = 500ms;
/// The time that it has to exit once its stdin is closed.
constexpr Duration kFarewell = 2s;

/// Asks its child one thing at a time, and reads up to the `sync` that ends the answer.
class ShellSpout final : public Spout {
 public:
  ShellSpout(const ShellConfig& config, Context& context)
      : context_(context),
        tracker_(context.for_child().tracker()),
        topology_(context.for_child().topology_context()),
        meter_(context),
        connection_(config, topology_, context) {}

  Coroutine run(Source& source, Output& out) override {
    source_ = &source;
    out_ = &out;
    try {
      co_await converse();
    } catch (const Fault& fault) {
      connection_.child().kill();
      if (!connection_.hung_up()) throw RunError(connection_.child().describe_failure(fault.what()));
    }
    for (collect(); tracker_.pending() > 0; collect()) co_await Pause{Pause::Reason::Idle};
    for (const Verdict& verdict : untold_) {
      if (!verdict.failed) continue;
      context_.reject(
          {.record = verdict.id,
           .cause = connection_.child().describe(fmt::format(
               "exited before it could hear that its tuple with the id {} failed", printable(verdict.id))),
           .remedy = "have it wait for its acks"});
    }
  }

  void stop() override { stopped_ = true; }
  bool exhausted() const override { return stopped_ || exited(); }

 private:
  /// What the child is to hear of one of its tuples.
  struct Verdict {
    std::string id;
    bool failed;
  };

  bool exited() const { return connection_.child().exit().has_value(); }

  Coroutine converse() {
    connection_.reset_silence();
    while (!connection_.greeted()) co_await await_reply();
    co_await notify("activate");
    while (!exited() && !stopped_) {
      co_await tell_verdicts();
      co_await ask_for_more();
    }
    co_await notify("deactivate");
    co_await tell_verdicts();
    while (!exited() && tracker_.pending() > 0) {
      co_await listen();
      co_await tell_verdicts();
    }
    connection_.hang_up();
    const Instant until = child_time(context_) + kFarewell;
    while (!exited() && child_time(context_) < until) co_await listen(until);
  }

  void collect() {
    for (const Outcome& outcome : tracker_.take_outcomes()) {
      std::string id = std::move(ids_.extract(outcome.position).mapped());
      // A tuple is dropped only once the child is asked for no more, so it cannot be replayed.
      if (!outcome.dropped || !exited())
        untold_.push_back({std::move(id), outcome.failed || outcome.dropped});
    }
  }

  Coroutine tell_verdicts() {
    for (collect(); !untold_.empty() && !exited(); collect()) {
      send(multilang::command(untold_.front().failed ? "fail" : "ack", untold_.front().id));
      untold_.pop_front();
      while (!synced_ && !exited()) co_await await_reply();
    }
  }

  Coroutine ask_for_more() {
    if (exited() || stopped_) co_return;
    if (tracker_.room() == 0) co_return co_await listen();
    if (child_time(context_) < rest_until_) co_return co_await listen(rest_until_);
    const uint64_t before = source_->taken();
    send(multilang::command("next"));
    while (!synced_ && !exited() && !stopped_) co_await await_reply();
    // It may be waiting for something to give, which must not hold up the end.
    co_await await_sync_briefly();
    rest_ = source_->taken() > before ? Duration() : std::clamp(2 * rest_, kShortestRest, kLongestRest);
    rest_until_ = child_time(context_) + rest_;
  }

  void send(const std::string& command) {
    connection_.send(command);
    connection_.reset_silence();
    synced_ = false;
  }

  Coroutine notify(std::string_view name) {
    send(multilang::command(name));
    return await_sync_briefly();
  }

  Coroutine await_sync_briefly() {
    const Instant until = child_time(context_) + kCourtesy;
    while (!synced_ && !exited() && child_time(context_) < until) co_await listen(until);
  }

  Coroutine await_reply() {
    co_await listen(connection_.deadline());
    if (!exited()) connection_.check_deadline();
  }

  /// Pauses until something happens or this child_time has come, and takes what the child has said.
  Coroutine listen(std::optional<Instant> until = {}) {
    connection_.child().flush();
    meter_.set_working(!synced_ && connection_.greeted());
    if (until) *until += context_.for_child().held_back();
    co_await Pause{Pause::Reason::Idle, until, connection_.child().fd()};
    connection_.receive();
    while (const std::optional<Message> message = connection_.next()) {
      if (message->kind == Message::Kind::Emit && message->id) co_await wait_for_room();
      take(*message);
    }
    const std::optional<ExitStatus>& exit = connection_.child().exit();
    if (exit && (!exit->is(0) || !connection_.greeted())) throw connection_.exit_fault(*exit);
    if (exit && in_error_) throw Fault("exited after reporting an error");
  }

  /// One answer may hold more tuples than may be pending.
  Coroutine wait_for_room() {
    if (tracker_.room() > 0) co_return;
    meter_.set_working(false);
    for (collect(); tracker_.room() == 0; collect()) co_await Pause{Pause::Reason::Idle};
    connection_.reset_silence();
  }

  void take(const Message& message) {
    using enum Message::Kind;
    if (message.kind == Emit) emit(message);
    if (message.kind == Sync) synced_ = true;
    if (message.kind == Sync || message.kind == Error) in_error_ = message.kind == Error;
    if (message.kind == Ack || message.kind == Fail || message.kind == Unknown)
      throw Fault(fmt::format("sent the command {}, which no spout has", quote(message.text)));
  }

  void emit(const Message& message) {
    const Origin record = source_->take();
    connection_.emit(message, message.id ? record : record.loose(), *out_);
    if (!message.id) return;
    tracker_.open(record);
    ids_.emplace(record.position(), *message.id);
  }

  Context& context_;
  Tracker& tracker_;
  TopologyContext topology_;
  WorkMeter meter_;
  multilang::Connection connection_;
  Source* source_ = nullptr;
  Output* out_ = nullptr;
  /// The child's ids of its pending tuples, by record.
  std::unordered_map<uint64_t, std::string> ids_;
  std::deque<Verdict> untold_;
  Duration rest_{};
  Instant rest_until_{};
  bool synced_ = false;
  /// It has reported an error, and no sync has followed.
  bool in_error_ = false;
  bool stopped_ = false;
};

SpoutPlan plan_shell_spout(const Planning& planning) {
  const ShellConfig config = plan_shell(planning);
  if (config.streams.empty())
    planning.error("fields",
                   R"(a shell-spout needs "fields" or "streams": the names of what its child emits)");
  return {.make = tasks_of<ShellSpout>(config),
          .streams = config.streams,
          .traits = {.keeps = Keeps::Foreign,
                     .depends_on = DependsOn::Tasks,
                     .timing = Timing::External,
                     .acking = Acking::ByItself,
                     .rejects = config.has_room_for_errors()}};
}

}  // namespace

OperatorSpec shell_spout_operator() {
  return {.name = "shell-spout",
          .summary = "Runs a spout written for Storm's multilang protocol, one child process a task.",
          .options = shell_options(),
          .example = R"yaml(spouts:
  - id: sentences
    type: shell-spout
    options:
      fields: [sentence]
      command:  # Usually a file, as in [node, sentences.js].
        - python3
        - -uc
        - |
          import json, os, sys
          def send(**message): print(json.dumps(message), "end", sep="\n")
          for got in (json.loads(line) for line in sys.stdin if line != "end\n"):
              if got.get("command") == "next": break
              send(pid=os.getpid()) if "pidDir" in got else send(command="sync")
          send(command="emit", tuple=["One sentence and no more"], need_task_ids=False)
bolts:
  - {id: split, type: normalizer}
streams:
  - {from: sentences, to: split}
)yaml",
          .plan = plan_shell_spout};
}

}  // namespace storm
