#include <algorithm>

#include "operators/kit/child/child.h"
#include "operators/storm/java/component.h"

namespace storm::java {
namespace {

using namespace std::chrono_literals;

/// A spout that had nothing to give is asked again after this, as in Storm.
constexpr Duration kRest = 1ms;
/// How long a spout that is to end may block without emitting, and how often that is looked at.
constexpr Duration kLongestBlock = 5s;
constexpr Duration kBlockCheck = 250ms;

/// Asks its thread for a batch at a time, with the outcomes since the last. A tracked tuple has the number of
/// its record. SpoutRunner.java is the other end.
class JavaSpout final : public Spout {
 public:
  JavaSpout(const ComponentConfig& config, Context& context)
      : config_(config),
        context_(context),
        emits_(config, context),
        tracker_(context.for_child().tracker()),
        link_(*config.jvm, context, config.key, config.opening) {}

  Coroutine run(Source& source, Output& out) override {
    co_await until_done(source, out);
    link_.send(Link::begin(Request::Open));
    co_await until_done(source, out);
    for (Instant last_emit = child_time(context_);;) {
      const uint64_t before = source.taken();
      const size_t room = ask(out);
      heard_at_ = child_time(context_);
      co_await java::until_done(
          link_, out, true, [&] { return take_replies(source, out); }, [this] { return next_look(); });
      if (link_.is_working()) {
        context_.note("blocked", "it blocks in nextTuple, so it is ended there and not closed");
        is_idle_ = true;
        co_return;
      }
      const bool has_emitted = source.taken() > before;
      if (has_emitted) last_emit = child_time(context_);
      is_idle_ = config_.until_idle && room > 0 && child_time(context_) - last_emit >= *config_.until_idle;
      if (exhausted() && tracker_.pending() == 0) break;
      const Pause pause = has_emitted ? Pause::yield() : Pause::until_time(context_.now() + kRest);
      co_await pause;
    }
    link_.send(Link::begin(Request::Close));
    co_await until_done(source, out);
    link_.write_last_lines();
  }

  void stop() override { is_stopped_ = true; }
  bool exhausted() const override { return is_stopped_ || is_idle_; }

 private:
  size_t batch_rows(Output& out) const {
    size_t rows = out.stream().batch_rows();
    for (size_t stream = 1; stream < config_.streams.size(); ++stream)
      rows = std::min(rows, out.stream(stream).batch_rows());
    return rows;
  }

  std::optional<Instant> next_look() const {
    const Duration silence = child_time(context_) - heard_at_;
    const bool is_to_end = is_stopped_ || (config_.until_idle && silence >= *config_.until_idle);
    return is_to_end && silence >= kLongestBlock ? std::nullopt : std::optional(context_.now() + kBlockCheck);
  }

  /// Gives how many tuples it has asked for.
  size_t ask(Output& out) {
    const std::vector<Outcome> outcomes = tracker_.take_outcomes();
    const size_t room = is_stopped_ ? 0 : std::min(tracker_.room(), batch_rows(out));
    ByteWriter request = Link::begin(Request::Next);
    request.put_flag(is_stopped_);
    request.put_count(room);
    for (const Outcome& outcome : outcomes) {
      // Its thread fails these as it closes the spout, when they cannot be replayed any more.
      if (outcome.dropped) continue;
      request.put_count(outcome.position);
      request.put_flag(outcome.failed);
    }
    link_.send(request);
    return room;
  }

  Coroutine until_done(Source& source, Output& out) {
    return java::until_done(link_, out, false, [this, &source, &out] { return take_replies(source, out); });
  }

  /// True if it has stopped for want of room.
  bool take_replies(Source& source, Output& out) {
    while (const std::optional<Reply> reply = link_.next()) {
      if (reply != Reply::Emit) continue;
      heard_at_ = child_time(context_);
      const bool is_tracked = link_.in().flag();
      const Origin record = source.take();
      emits_.emit(link_.in(), is_tracked ? record : record.loose(), out);
      if (is_tracked) tracker_.open(record);
      if (out.full()) return true;
    }
    return false;
  }

  const ComponentConfig& config_;
  Context& context_;
  EmitReader emits_;
  Tracker& tracker_;
  Link link_;
  Instant heard_at_;
  bool is_stopped_ = false;
  bool is_idle_ = false;
};

}  // namespace

std::unique_ptr<Spout> make_java_spout(const ComponentConfig& config, Context& context) {
  return std::make_unique<JavaSpout>(config, context);
}

}  // namespace storm::java
