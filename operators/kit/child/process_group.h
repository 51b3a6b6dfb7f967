#pragma once

#include <sys/types.h>

#include <array>
#include <string>

#include "engine/base/file_descriptor.h"
#include "operators/kit/child/command.h"

namespace storm {

/// A program and all that it starts. None of them outlives this object, or this process however it dies.
class ProcessGroup {
 public:
  /// `streams` become its stdin, stdout and stderr. The folder `scratch`, if one is named, is removed
  /// should this process die. Throws a std::system_error if the program cannot be started.
  ProcessGroup(const Command& command, const std::array<int, 3>& streams, const std::string& scratch);
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup() { end(); }

  /// Readable once the program has exited.
  int exit_fd() const { return exit_fd_.get(); }
  /// Kills whatever is left of the group, and tells how the program ended.
  ExitStatus end();

 private:
  pid_t guard_ = 0;
  pid_t leader_ = 0;
  FileDescriptor lifeline_;
  FileDescriptor exit_fd_;
  ExitStatus status_;
};

}  // namespace storm
