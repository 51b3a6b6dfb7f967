#pragma once

#include <sys/types.h>

#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace storm {

/// A program to start. Its arguments never pass through a shell.
struct Command {
  std::vector<std::string> argv;
  /// Laid over the run's own environment.
  std::map<std::string, std::string> env;
  std::string folder = ".";

  /// The arguments for a message.
  std::string shown() const;
};

/// Starts it with these as its stdin, stdout and stderr. `before_exec` runs in the child, so it may not
/// allocate. Throws a std::system_error.
pid_t spawn(const Command& command, const std::array<int, 3>& streams,
            const std::function<void()>& before_exec = {});

/// What a shell shows for a process that this signal ended.
constexpr int signal_status(int signal) {
  return 128 + signal;
}

struct ExitStatus {
  int code = 0;
  /// The signal that ended it, or 0.
  int signal = 0;

  /// From what `waitpid` gives.
  static ExitStatus of(int status);

  bool is(int wanted) const { return signal == 0 && code == wanted; }
  int as_in_shell() const { return signal == 0 ? code : signal_status(signal); }
  /// "exited with status 1", "was ended by signal 9 (Killed)".
  std::string words() const;
};

ExitStatus wait_for_exit(pid_t child);

}  // namespace storm
