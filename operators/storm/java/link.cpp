#include "operators/storm/java/link.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include "engine/base/text.h"
#include "engine/config/node_json.h"

namespace storm::java {
namespace {

using nlohmann::json;

json describe_topology(ChildContext& context) {
  const TopologyContext surroundings = context.topology_context();
  json described = {{"name", surroundings.topology}, {"components", json::object()}};
  for (const auto& [id, tasks] : surroundings.tasks) described["tasks"][id] = {tasks.first, tasks.count};
  for (const TopologyContext::Part& part : context.topology_parts()) {
    json& component = described["components"][part.id] = {{"spout", part.is_spout},
                                                          {"executors", part.executors},
                                                          {"streams", json::object()},
                                                          {"inputs", json::array()}};
    for (const auto& [name, fields, direct] : part.streams)
      component["streams"][name] = {{"fields", fields}, {"direct", direct}};
    for (const TopologyContext::Link& input : part.inputs) {
      component["inputs"].push_back({{"from", input.other},
                                     {"stream", input.stream},
                                     {"grouping", input.grouping},
                                     {"fields", input.grouping_fields}});
    }
  }
  return described;
}

/// Takes the whole lines from the front of the text.
std::string take_lines(std::string& text) {
  std::string lines = text.substr(0, text.rfind('\n') + 1);
  text.erase(0, lines.size());
  return lines;
}

}  // namespace

Link::Link(Jvm& jvm, Context& context, const std::string& key, const json& more)
    : context_(context), stdout_(context.setup().open_sink(std::nullopt)), socket_(jvm.connect()) {
  json opening = {{"key", key},
                  {"component", context.component_id()},
                  {"index", context.task_index()},
                  {"topology", describe_topology(context.for_child())}};
  opening.update(more);
  ByteWriter out = begin(Request::Open);
  out.put_bytes(opening.dump(-1, ' ', false, json::error_handler_t::replace));
  send(out);
}

ByteWriter Link::begin(Request request) {
  ByteWriter out;
  out.put_count(static_cast<uint8_t>(request));
  return out;
}

/// Its thread only waits for that, so neither does this take long. If it has gone, `receive` says so.
void Link::send(const ByteWriter& request) {
  const uint32_t length = htonl(static_cast<uint32_t>(request.bytes().size()));
  if (write_all(fd(), {reinterpret_cast<const char*>(&length), sizeof length}))
    write_all(fd(), request.bytes());
  is_working_ = true;
}

bool Link::receive() {
  constexpr size_t kReadBytes = 128 * kKiB;
  received_.erase(0, std::exchange(message_bytes_, 0));
  for (uint32_t length = 0;;) {
    if (received_.size() >= sizeof length) {
      std::memcpy(&length, received_.data(), sizeof length);
      if (received_.size() - sizeof length >= ntohl(length)) {
        message_bytes_ = sizeof length + ntohl(length);
        in_ = ByteReader(std::string_view(received_).substr(sizeof length, ntohl(length)));
        return true;
      }
    }
    std::array<char, kReadBytes> chunk;  // NOLINT(*-member-init): `recv` fills it.
    const ssize_t count = recv(fd(), chunk.data(), chunk.size(), MSG_DONTWAIT);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) return false;
    if (count <= 0)
      throw RunError(fmt::format("the JVM has ended while it ran {}", quote(context_.component_id())));
    received_.append(chunk.data(), static_cast<size_t>(count));
  }
}

std::optional<Reply> Link::next() {
  while (!in_.empty() || receive()) {
    const auto reply = static_cast<Reply>(in_.count());
    if (reply == Reply::Stdout) {
      if (std::string lines = take_lines(unprinted_ += in_.bytes()); !lines.empty())
        stdout_.write(std::move(lines));
    } else if (reply == Reply::Stderr) {
      const std::string lines = take_lines(unlogged_ += in_.bytes());
      for (std::string_view rest = lines; !rest.empty();)
        context_.log(printable(repair_utf8(take_line(rest))));
    } else if (reply == Reply::Failed) {
      throw RunError(fmt::format("task {} of {} has thrown {}", context_.task_index(),
                                 quote(context_.component_id()), take_exception()));
    } else {
      is_working_ = is_working_ && reply != Reply::Done;
      return reply;
    }
  }
  return std::nullopt;
}

std::string Link::take_exception() {
  std::string stack = repair_utf8(in_.bytes());
  std::erase(stack, '\r');
  std::ranges::replace(stack, '\t', ' ');
  for (std::string_view rest = stack; !rest.empty();) context_.log(printable(take_line(rest)));
  return printable(stack.substr(0, stack.find('\n')));
}

void Link::block() const {
  pollfd readable{fd(), POLLIN, 0};
  poll_for({&readable, 1}, std::nullopt);
}

void Link::write_last_lines() {
  if (!unprinted_.empty()) stdout_.write(std::exchange(unprinted_, {}) + "\n");
  if (!unlogged_.empty()) context_.log(printable(repair_utf8(std::exchange(unlogged_, {}))));
}

void TupleWriter::write(const Rows& rows, ByteWriter& out) {
  rows.point_at_columns(columns_);
  out.put_count(rows.size());
  out.put_count(records_ ? 1 : rows.width());
  for (size_t row = 0; row < rows.size(); ++row) {
    if (records_) out.put_value(records_->as_map(columns_, row));
    for (size_t field = 0; !records_ && field < columns_.size(); ++field) out.put_value(columns_[field][row]);
  }
}

}  // namespace storm::java
