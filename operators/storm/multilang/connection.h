#pragma once

#include "engine/base/scratch_folder.h"
#include "operators/kit/child/child.h"
#include "operators/storm/multilang/multilang.h"
#include "operators/storm/multilang/shell_options.h"

namespace storm::multilang {

/// One life of a multilang child, in all that spouts and bolts have in common: the handshake, logs, emits
/// and the limit on silence. Its methods throw a Fault when the child is at fault.
class Connection {
 public:
  /// Starts the child and sends the handshake.
  Connection(const ShellConfig& config, const TopologyContext& topology_context, Context& context);

  Child& child() { return child_; }
  const Child& child() const { return child_; }
  /// It has answered the handshake.
  bool greeted() const { return greeted_; }

  /// Written at the child's next `flush`.
  void send(std::string_view message) { child_.input() += message; }
  /// Reads what has come, for `next` to give.
  void receive() { child_.read(reader_.text()); }
  /// The next message other than the pid. Logs, errors and metrics have been logged when they are given.
  std::optional<Message> next();
  /// Emits what the child has, and tells it the receivers if it asked for them.
  void emit(const Message& message, Origin origin, Output& out);

  /// Closes its stdin. From then on its errors are not logged, since clients report the end as one.
  void hang_up();
  bool hung_up() const { return hung_up_; }

  /// When it was last heard, in child_time. To be reset when an answer is asked of a child that owed none.
  Instant silent_since() const { return silent_since_; }
  void reset_silence() { silent_since_ = child_time(context_); }
  /// When it will have been silent for too long, in child_time.
  Instant deadline() const { return silent_since_ + topology_.subprocess_timeout; }
  void check_deadline() const;
  /// The fault of a child that has exited.
  Fault exit_fault(const ExitStatus& status) const;

 private:
  /// Passes over what a child prints as it ends.
  std::optional<Message> read();
  size_t stream_of(const Message& message) const;
  void check_receiver(const StreamSpec& stream, std::optional<TaskId> task) const;
  std::string with_rest(std::string what) const;

  const ShellConfig& config_;
  const TopologyContext& topology_;
  Context& context_;
  bool shows_detail_;
  ScratchFolder pid_folder_{"pids"};
  Child child_;
  Reader reader_;
  bool greeted_ = false;
  bool hung_up_ = false;
  Instant silent_since_;
};

}  // namespace storm::multilang
