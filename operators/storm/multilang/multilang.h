#pragma once

#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "engine/api/plans.h"
#include "engine/api/topology_context.h"

/// The messages of Storm's multilang protocol. Each is JSON, followed by a line that says `end`.
namespace storm::multilang {

/// The child has broken the protocol, exited or fallen silent. The text goes on from "the child".
struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Stray text that holds no part of a message, so the reader can go on behind it.
struct Chatter : Fault {
  using Fault::Fault;
};

/// What a child says.
struct Message {
  enum class Kind : uint8_t { Pid, Emit, Ack, Fail, Sync, Log, Error, Metrics, Unknown };

  Kind kind = Kind::Unknown;
  /// As JSON, if there is one.
  std::optional<std::string> id;

  /// Of an emit. Whole numbers that no int holds have become text.
  std::vector<Value> tuple;
  TextStore tuple_text;
  std::optional<std::string> stream;
  std::optional<TaskId> task;
  /// The numbers of the tuples that it is anchored to.
  std::vector<uint64_t> anchors;
  bool needs_task_ids = true;

  /// What is to be logged, or the name of an unknown command.
  std::string text;
  /// It is of Storm's levels trace or debug, or a metric.
  bool is_detail = false;
};

/// Cuts a child's output into messages.
class Reader {
 public:
  /// To append to.
  std::string& text() { return text_; }
  /// The next whole message, if there is one. Throws a Fault.
  std::optional<Message> next();
  /// What has come behind the last whole message.
  std::string_view rest() const;

 private:
  std::string text_;
  size_t start_ = 0;
  /// Where the first line begins that has not been seen whole, and how far its end has been looked for.
  size_t line_ = 0;
  size_t searched_ = 0;
};

/// The number of the tuple that an id names. Ticks and heartbeats have none.
std::optional<uint64_t> tuple_number(std::string_view id);

struct Introduction {
  const TopologyContext& topology_context;
  const std::string& component;
  size_t task_index;
  const std::vector<StreamSpec>& streams;
  /// A map that is laid over the topology's config, or a null node.
  const Node& config;
  const std::string& pid_folder;
};

std::string handshake(const Introduction& introduction);
/// `values` is a JSON array.
std::string tuple(uint64_t number, const TopologyContext::Link& input, TaskId sender,
                  std::string_view values);
std::string tick(Duration period);
std::string heartbeat();
std::string task_ids(std::span<const TaskId> tasks);
/// For a spout. `id` is JSON.
std::string command(std::string_view name, std::string_view id = "\"\"");

}  // namespace storm::multilang
