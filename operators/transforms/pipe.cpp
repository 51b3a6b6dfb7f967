#include <fmt/core.h>

#include "engine/api/registry.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "operators/kit/child/child.h"

namespace storm {
namespace {

constexpr size_t kMostPipedLineBytes = 64 * kMiB;

struct PipeConfig {
  Command command;
  FieldRef field;
};

class PipeBolt final : public Bolt {
 public:
  PipeBolt(const PipeConfig& config, Context& context)
      : config_(config), context_(context), child_(std::in_place, config.command, context), meter_(context) {}

  Coroutine process(Rows rows, Output& out) override {
    if (std::exchange(finishing_, false)) child_.emplace(config_.command, context_);
    given_rows_ = true;
    write_lines(rows.column(config_.field));
    exchange(out);
    while (!child_->input().empty()) {
      co_await wait_for_child();
      exchange(out);
    }
  }

  std::optional<int> awaited() const override {
    return child_->exit() ? std::nullopt : std::optional(child_->fd());
  }

  Coroutine wake(Output& out) override {
    exchange(out);
    return {};
  }

  /// A filter cannot be asked how far it is, and its lines need not match those that it was given. Only
  /// the end of its input brings out what it holds.
  Coroutine flush(Output& out) override {
    return context_.for_child().at_last_checkpoint() && holds_rows() ? finish(out) : wake(out);
  }
  bool holds_rows() const override { return given_rows_ && !child_->exit(); }

  Coroutine finish(Output& out) override {
    child_->close_input();
    finishing_ = true;
    exchange(out);
    while (!child_->exit()) {
      co_await wait_for_child();
      exchange(out);
    }
  }

 private:
  /// A filter such as `sort` is rightly silent for long, so one that is stays alive and is only named.
  Coroutine wait_for_child() {
    const Instant deadline = context_.now() + patience_;
    const Pause pause{Pause::Reason::Idle, deadline, child_->fd()};
    co_await pause;
    if (context_.now() < deadline) co_return;
    context_.warn("silent", child_->describe(fmt::format(
                                "has neither read nor written for {} (topology.subprocess.timeout.secs)",
                                format_duration(patience_))));
  }

  void write_lines(std::span<const Value> values) {
    for (const Value& value : values) {
      append_text(child_->input(), value);
      child_->input() += '\n';
    }
  }

  void exchange(Output& out) {
    // A filter such as `head` may be done before its input is.
    if (child_->exit()) {
      child_->input().clear();
      return;
    }
    child_->flush();
    const size_t searched = output_.size();
    child_->read(output_);
    emit_lines(searched, out.stream());
    const std::optional<ExitStatus>& exit = child_->exit();
    meter_.set_working(!exit && (finishing_ || !child_->input().empty()));
    if (!exit) return;
    child_->input().clear();
    if (!output_.empty()) emit(std::exchange(output_, {}), out.stream());
    // Status 1 is how grep says that nothing matched.
    if (!exit->is(0) && (!exit->is(1) || child_->has_complained()))
      throw RunError(child_->describe_failure(exit->words()));
  }

  /// The first `searched` bytes of the output are known to hold no line end.
  void emit_lines(size_t searched, Emitter& stream) {
    size_t start = 0;
    for (size_t end = output_.find('\n', searched); end != std::string::npos;
         end = output_.find('\n', start)) {
      emit(std::string_view(output_).substr(start, end - start), stream);
      start = end + 1;
    }
    output_.erase(0, start);
    check_length(output_);
  }

  void check_length(std::string_view line) const {
    if (line.size() > kMostPipedLineBytes + (line.ends_with('\r') ? 1 : 0))
      throw RunError(
          child_->describe("wrote a line longer than the limit of " + format_size(kMostPipedLineBytes)));
  }

  void emit(std::string_view line, Emitter& stream) {
    check_length(line);
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (is_utf8(line)) {
      stream.emit({Value::of_text(line)});
    } else {
      context_.reject(
          {.record = std::string(line),
           .cause = child_->describe("wrote a line that is not UTF-8: " + quote(repair_utf8(line)))});
    }
  }

  const PipeConfig& config_;
  Context& context_;
  Duration patience_ = context_.for_child().topology_context().subprocess_timeout;
  /// Replaced when rows come after a last checkpoint has ended it.
  std::optional<Child> child_;
  WorkMeter meter_;
  /// The start of a line whose end has not come yet.
  std::string output_;
  bool given_rows_ = false;
  bool finishing_ = false;
};

BoltPlan plan_pipe(const Planning& planning) {
  return {.make = tasks_of<PipeBolt>(PipeConfig{plan_command(planning), planning.field_or_first("field")}),
          .streams = {planning.stream({{planning.options().text("as"), FieldType::Untyped}})},
          .traits = {.keeps = Keeps::Foreign,
                     .depends_on = DependsOn::TasksAndOrder,
                     .timing = Timing::External,
                     .rejects = true},
          .emits = Emits::Buffered};
}

}  // namespace

OperatorSpec pipe_operator() {
  return {.name = "pipe",
          .summary =
              "Writes a field as lines to a filter such as grep or jq, and emits the lines that come back.",
          .options = {command_option(),
                      {.name = "field",
                       .type = OptionType::Field,
                       .help = "The field to write; the first if left out."},
                      {.name = "as", .help = "The name of the field that it emits.", .fallback = "line"},
                      env_option()},
          .example = R"(spouts:
  - {id: read, type: line-reader}
bolts:
  - {id: errors, type: pipe, options: {command: [grep, -i, error]}}
streams:
  - {from: read, to: errors}
)",
          .plan = plan_pipe};
}

}  // namespace storm
