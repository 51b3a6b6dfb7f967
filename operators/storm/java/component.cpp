#include "operators/storm/java/component.h"

#include <fmt/core.h>

#include "engine/base/text.h"

namespace storm::java {

Coroutine until_done(Link& link, Output& out, bool is_work, std::function<bool()> take_replies,
                     std::function<std::optional<Instant>()> next_look) {
  const auto has_emitted = [&] {
    for (size_t stream = 0; stream < out.stream_count(); ++stream) {
      if (out.stream(stream).size() > 0) return true;
    }
    return false;
  };
  while (link.is_working()) {
    const bool lacks_room = take_replies();
    co_await link.room();
    if (!lacks_room && !link.is_working()) break;
    const std::optional<Instant> until = next_look ? next_look() : std::nullopt;
    if (next_look && !until && !lacks_room) break;
    // What has been emitted goes first, so that waiting for room does not count as work.
    const Pause wait{is_work ? Pause::Reason::Busy : Pause::Reason::Idle, until, link.fd()};
    const Pause pause = lacks_room || has_emitted() ? Pause::yield() : wait;
    co_await pause;
  }
}

void EmitReader::emit(ByteReader& in, Origin origin, Output& out) {
  const size_t stream = in.index(config_.streams.size());
  const StreamSpec& spec = config_.streams[stream];
  const TaskId receiver = spec.direct ? in.integer() : 0;
  row_.resize(spec.schema.size());
  for (Value& value : row_) value = in.value();
  if (spec.direct) return emit_direct(stream, receiver, origin, out);
  out.stream(stream).emit(row_, origin);
}

void EmitReader::emit_direct(size_t stream, TaskId receiver, Origin origin, Output& out) {
  const std::string& name = config_.streams[stream].name;
  const TopologyContext::Tasks* reader = nullptr;
  size_t readers = 0;
  for (const TopologyContext::Link& link : topology_.outputs) {
    if (link.stream != name) continue;
    ++readers;
    if (topology_.tasks.at(link.other).contains(receiver)) reader = &topology_.tasks.at(link.other);
  }
  if (reader == nullptr) {
    throw RunError(fmt::format("{} has emitted directly to task {}, which does not read its stream {}",
                               quote(context_.component_id()), receiver, quote(name)));
  }
  if (readers > 1) {
    context_.for_child().send_now(stream, row_, origin, receiver);
  } else {
    out.stream(stream).emit_direct(static_cast<uint32_t>(receiver - reader->first), row_, origin);
  }
}

}  // namespace storm::java
