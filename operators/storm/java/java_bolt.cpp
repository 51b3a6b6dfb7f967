#include <fmt/core.h>

#include "engine/base/text.h"
#include "operators/kit/child/child.h"
#include "operators/kit/child/given_tuples.h"
#include "operators/storm/java/component.h"

namespace storm::java {
namespace {

/// Gives its thread one batch at a time. Only the tuples of tracked batches have numbers, and are remembered
/// until they are acked. BoltRunner.java is the other end.
class JavaBolt final : public Bolt {
 public:
  JavaBolt(const ComponentConfig& config, Context& context)
      : config_(config),
        context_(context),
        emits_(config, context),
        tracker_(context.for_child().tracker()),
        given_(tracker_, emits_.topology().message_timeout),
        tuples_(config.inputs.begin(), config.inputs.end()),
        link_(*config.jvm, context, config.key, opening()) {}

  Coroutine process(Rows rows, Output& out) override {
    co_await get_ready(out);
    const bool is_tracked =
        std::ranges::any_of(rows.origins(), [&](Origin origin) { return tracker_.tracks(origin); });
    ByteWriter request = Link::begin(Request::Tuples);
    request.put_count(rows.input());
    request.put_count(rows.sender());
    request.put_count(is_tracked ? given_.last() + 1 : 0);
    for (size_t row = 0; is_tracked && row < rows.size(); ++row) given_.add(rows, row, "", now());
    has_untracked_ = has_untracked_ || !is_tracked || !given_.all_tracked();
    request.put_flag(emits_.topology().input_is_tracked && !has_untracked_);
    tuples_[rows.input()].write(rows, request);
    link_.send(request);
    rows_ = rows;
    co_await until_done(out, true);
    rows_.reset();
    given_.pass(given_.last(), now());
    is_settled_ = false;
  }

  Coroutine tick(Output& out) override {
    co_await get_ready(out);
    link_.send(Link::begin(Request::Tick));
    co_await until_done(out, true);
  }

  void input_exhausted() override { is_exhausted_ = true; }

  Coroutine finish(Output& out) override {
    co_await get_ready(out);
    if (!is_settled_) co_await settle(out, true);
    link_.send(Link::begin(Request::Close));
    co_await until_done(out, true);
    link_.write_last_lines();
  }

  std::optional<int> awaited() const override { return link_.fd(); }
  std::optional<Instant> alarm() const override {
    const std::optional<Instant> expiry = given_.next_expiry();
    return expiry ? std::optional(*expiry + context_.for_child().held_back()) : std::nullopt;
  }

  Coroutine wake(Output& out) override {
    co_await get_ready(out);
    while (take_replies(out)) co_await Pause::yield();
    // Its spouts cannot end before it has let go of their tuples.
    if (is_exhausted_ && !is_settled_ && given_.unsettled() > 0) co_await settle(out, true);
    given_.expire(now());
  }

  uint64_t unsettled_rows() const override { return given_.unsettled(); }
  bool holds_rows() const override { return holds_tuples_; }

  Coroutine flush(Output& out) override {
    if (!config_.is_saved || !context_.settings().saves_state) co_return;
    co_await get_ready(out);
    if (holds_tuples_) co_await settle(out, false);
    if (!config_.is_stateful) co_return;
    link_.send(Link::begin(Request::Save));
    co_await until_done(out, true);
  }

  void save(StateWriter& state) override {
    if (config_.is_stateful) state.put_bytes(state_);
  }
  void restore(StateReader& state) override {
    if (config_.is_stateful) state_ = state.bytes();
  }

 private:
  Instant now() const { return child_time(context_); }

  nlohmann::json opening() const {
    nlohmann::json more = config_.opening;
    const TopologyContext& topology = emits_.topology();
    more["tick"] = to_milliseconds(topology.tick.value_or(Duration()));
    more["timeout"] = to_milliseconds(topology.message_timeout);
    return more;
  }

  /// Before the first request, by when it has been restored.
  Coroutine get_ready(Output& out) {
    if (is_prepared_) co_return;
    is_prepared_ = true;
    co_await until_done(out, false);
    ByteWriter request = Link::begin(Request::Open);
    request.put_bytes(state_);
    link_.send(request);
    co_await until_done(out, false);
  }

  /// Has it let go of the tuples that it holds. `is_last`: no further ones are to be expected.
  Coroutine settle(Output& out, bool is_last) {
    ByteWriter request = Link::begin(Request::Settle);
    request.put_flag(is_last);
    link_.send(request);
    co_await until_done(out, false);
    is_settled_ = is_last;
    // Storm would fail the rest in time, but a spout that has run dry would then replay it for ever.
    if (is_last) given_.drop_all();
  }

  Coroutine until_done(Output& out, bool is_work) {
    return java::until_done(link_, out, is_work, [this, &out] { return take_replies(out); });
  }

  /// True if it has stopped for want of room.
  bool take_replies(Output& out) {
    ByteReader& in = link_.in();
    while (const std::optional<Reply> reply = link_.next()) {
      if (reply == Reply::Emit) {
        take_emit(in, out);
        if (out.full()) return true;
      } else if (reply == Reply::At) {
        at_ = in.count();
      } else if (reply == Reply::Ack) {
        given_.ack(in.count(), now());
      } else if (reply == Reply::Fail) {
        take_fail(in.count());
      } else if (reply == Reply::Renew) {
        given_.start_clock(in.count(), now());
      } else if (reply == Reply::Restarted) {
        take_restart(in.count());
      } else {
        take_done(in);
      }
    }
    return false;
  }

  /// What is anchored to no tracked tuple stems from the one that is being executed, if any is.
  void take_emit(ByteReader& in, Output& out) {
    anchors_.resize(in.length());
    for (uint64_t& anchor : anchors_) anchor = in.count();
    Origin origin = anchors_.empty() ? Origin() : given_.origin_for(anchors_, now());
    if (!origin.known() && at_ > 0 && rows_) origin = context_.lasting(rows_->origin(at_ - 1)).loose();
    emits_.emit(in, origin, out);
  }

  /// The number is 0 for a tuple of a batch that is not tracked.
  void take_fail(uint64_t number) {
    std::optional<GivenTuples::Lost> lost = given_.fail(number, now());
    if (number == 0)
      lost = at_ > 0 && rows_ ? GivenTuples::Lost{rows_->origin(at_ - 1), rows_->record(at_ - 1)}
                              : GivenTuples::Lost();
    if (!lost) return;
    context_.reject(
        {.origin = lost->origin,
         .record = lost->record.value_or(""),
         .cause = lost->record ? "its Java class has failed the tuple " + quote(*lost->record)
                               : "its Java class has failed an earlier tuple",
         .remedy = "have it replayed, by a message id or a built-in spout's option \"reliable\""});
  }

  /// Its object has thrown at this tuple, and been replaced.
  void take_restart(uint64_t number) {
    link_.take_exception();
    context_.log("starting it again");
    given_.fail(number, now());
    given_.abandon(now());
  }

  void take_done(ByteReader& in) {
    at_ = 0;
    holds_tuples_ = in.flag();
    if (const std::string_view state = in.bytes(); !state.empty()) state_ = state;
    if (const std::string_view note = in.bytes(); !note.empty()) context_.note("acks", std::string(note));
  }

  const ComponentConfig& config_;
  Context& context_;
  EmitReader emits_;
  Tracker& tracker_;
  GivenTuples given_;
  /// By input.
  std::vector<TupleWriter> tuples_;
  Link link_;
  /// Those that its thread has, and which of them it is at, from 1.
  std::optional<Rows> rows_;
  size_t at_ = 0;
  std::vector<uint64_t> anchors_;
  std::string state_;
  bool is_prepared_ = false;
  bool has_untracked_ = false;
  bool holds_tuples_ = false;
  bool is_exhausted_ = false;
  /// It has been told of the end since its last tuple.
  bool is_settled_ = false;
};

}  // namespace

std::unique_ptr<Bolt> make_java_bolt(const ComponentConfig& config, Context& context) {
  return std::make_unique<JavaBolt>(config, context);
}

}  // namespace storm::java
