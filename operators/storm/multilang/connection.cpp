#include "operators/storm/multilang/connection.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/errors.h"
#include "engine/base/text.h"

namespace storm::multilang {
namespace {

bool is_debugged(const ShellConfig& config, const TopologyContext& topology_context) {
  const Node* debug = config.config.find("topology.debug");
  if (debug == nullptr) debug = topology_context.config.find("topology.debug");
  return debug != nullptr && ascii_lower(debug->text) == "true";
}

}  // namespace

Connection::Connection(const ShellConfig& config, const TopologyContext& topology_context, Context& context)
    : config_(config),
      topology_(topology_context),
      context_(context),
      shows_detail_(is_debugged(config, topology_context)),
      child_(config.command, context, pid_folder_.path()),
      silent_since_(child_time(context)) {
  send(handshake({topology_context, context.component_id(), context.task_index(), config.streams,
                  config.config, pid_folder_.path()}));
  child_.flush();
}

std::optional<Message> Connection::read() {
  while (true) {
    try {
      return reader_.next();
    } catch (const Chatter& chatter) {
      if (!hung_up_) throw;
      context_.warn("chatter", child_.describe(chatter.what()));
    }
  }
}

std::optional<Message> Connection::next() {
  using enum Message::Kind;
  while (std::optional<Message> message = read()) {
    // One that logs the end of its input over and over must still run out of time.
    if (!hung_up_ || message->kind == Emit) reset_silence();
    const bool is_log = message->kind == Log || message->kind == Metrics;
    if (is_log && (shows_detail_ || !message->is_detail)) child_.log(message->text);
    if (message->kind == Error && !hung_up_) child_.complain(message->text);
    if (message->kind != Pid) return message;
    greeted_ = true;
  }
  return std::nullopt;
}

size_t Connection::stream_of(const Message& message) const {
  const bool is_default = !message.stream || *message.stream == kDefaultStream;
  const std::string& name = is_default ? config_.default_stream : *message.stream;
  const auto stream = std::ranges::find(config_.streams, name, &StreamSpec::name);
  if (stream == config_.streams.end()) {
    throw Fault(fmt::format("emitted on the stream {}, which the option \"{}\" does not declare", quote(name),
                            is_default ? "fields" : "streams"));
  }
  if (message.tuple.size() != stream->schema.size()) {
    throw Fault(fmt::format("emitted {} on the stream {}, whose fields are [{}]",
                            count_of(message.tuple.size(), "value"), quote(name),
                            join(stream->schema.names())));
  }
  check_receiver(*stream, message.task);
  return static_cast<size_t>(stream - config_.streams.begin());
}

void Connection::check_receiver(const StreamSpec& stream, std::optional<TaskId> task) const {
  if (stream.direct && !task)
    throw Fault(fmt::format("named no task for a tuple on the direct stream {}", quote(stream.name)));
  if (!task) return;
  const auto reads = [&](const TopologyContext::Link& link) {
    return link.stream == stream.name && topology_.tasks.at(link.other).contains(*task);
  };
  if (!stream.direct || std::ranges::none_of(topology_.outputs, reads)) {
    throw Fault(
        fmt::format("emitted directly to task {}, which does not read the stream {} by a direct grouping",
                    *task, quote(stream.name)));
  }
}

void Connection::emit(const Message& message, Origin origin, Output& out) {
  const size_t stream = stream_of(message);
  if (!message.task && !message.needs_task_ids) {
    out.stream(stream).emit(message.tuple, origin);
    return;
  }
  const std::vector<TaskId> receivers =
      context_.for_child().send_now(stream, message.tuple, origin, message.task);
  if (message.needs_task_ids) send(task_ids(receivers));
}

void Connection::hang_up() {
  hung_up_ = true;
  reset_silence();
  child_.close_input();
}

std::string Connection::with_rest(std::string what) const {
  if (!reader_.rest().empty())
    what += fmt::format(", after writing {} with no line \"end\"", quote(repair_utf8(reader_.rest())));
  return what;
}

void Connection::check_deadline() const {
  if (child_time(context_) < deadline()) return;
  throw Fault(with_rest(fmt::format("{} for {} (topology.subprocess.timeout.secs)",
                                    greeted_ ? "has been silent" : "has not answered the handshake",
                                    format_duration(topology_.subprocess_timeout))));
}

Fault Connection::exit_fault(const ExitStatus& status) const {
  return Fault{with_rest(status.words() + (greeted_ ? "" : " before answering the handshake"))};
}

}  // namespace storm::multilang
