#pragma once

#include <deque>
#include <optional>
#include <string>

#include "engine/api/context.h"
#include "operators/kit/child/process_group.h"

namespace storm {

/// A task's child process, and the pipes to it. Nothing here waits: the task pauses until `fd` is readable.
class Child {
 public:
  /// Throws a RunError if it cannot start. See ProcessGroup for `scratch`.
  Child(const Command& command, Context& context, const std::string& scratch = {});

  /// Readable whenever `read` or `flush` can get further.
  int fd() const { return events_.get(); }

  /// What is still to be written to its stdin. Text that the child no longer takes is dropped.
  std::string& input() { return input_; }
  void flush();
  /// Has `flush` close its stdin behind the rest of the input.
  void close_input() { closing_ = true; }

  /// Appends some of its stdout, and passes its stderr on to the log.
  void read(std::string& output);
  /// Set once it has exited and all that it wrote has been read.
  const std::optional<ExitStatus>& exit() const { return exit_; }
  /// Ends it, and takes what it still had to say on stderr.
  void kill();

  /// Logs text under the task's name, and keeps it as the child's last words.
  void complain(std::string_view text);
  void log(std::string_view text) const;
  bool has_complained() const { return !last_words_.empty(); }
  /// `the child of "id" task 0, [its, command], ` and then `what`.
  std::string describe(std::string_view what) const;
  /// The same, with its last words.
  std::string describe_failure(std::string_view what) const;

 private:
  void start(const std::string& scratch);
  void watch(int fd, uint32_t events) const;
  void close(FileDescriptor& pipe) const;
  /// Whether there was anything to append.
  bool read_from(FileDescriptor& pipe, std::string& text) const;
  bool read_stderr();
  void drain_stderr();

  const Command& command_;
  Context& context_;
  FileDescriptor events_;
  FileDescriptor stdin_;
  FileDescriptor stdout_;
  FileDescriptor stderr_;
  std::optional<ProcessGroup> group_;
  std::string input_;
  bool closing_ = false;
  std::string stderr_line_;
  std::deque<std::string> last_words_;
  std::optional<ExitStatus> exit_;
};

/// The run's time, less that for which the task was held back by full queues. A child's output lies unread
/// meanwhile, so that time is neither its work nor its fault.
inline Instant child_time(Context& context) {
  return context.now() - context.for_child().held_back();
}

/// Counts the time that a child has work to do as its task's.
class WorkMeter {
 public:
  explicit WorkMeter(Context& context) : context_(context) {}

  /// To be told before each pause.
  void set_working(bool working) {
    const Instant now = child_time(context_);
    const Duration worked = now - since_.value_or(now);
    context_.for_child().count_busy_elsewhere(worked);
    total_ += worked;
    since_ = working ? std::optional(now) : std::nullopt;
  }
  Duration total() const { return total_; }

 private:
  Context& context_;
  std::optional<Instant> since_;
  Duration total_{};
};

}  // namespace storm
