#pragma once

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace storm {

/// A child in a group of its own is spared the terminal's signals.
enum class ProcessGroupOf : uint8_t { Parent, ItsOwn };

/// Starts a program in a folder, with these as its stdin, stdout and stderr. Throws a RunError.
pid_t spawn(const std::vector<std::string>& argv, const std::string& folder,
            const std::array<int, 3>& streams, ProcessGroupOf group = ProcessGroupOf::Parent);

/// What a shell shows for a process that this signal ended.
constexpr int signal_status(int signal) {
  return 128 + signal;
}

/// What a shell would show for a status from `waitpid`.
int exit_status(int status);
int wait_for_exit(pid_t child);

}  // namespace storm
