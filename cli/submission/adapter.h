#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "engine/base/file_descriptor.h"
#include "engine/cluster/frames.h"

namespace storm {

/// The adapter's jar, installed or built with this program. Throws a RunError if it is not there.
std::string adapter_jar();

/// Client.java in a JVM. It clears up and ends when its stdin does, so it leaves nothing behind however this
/// process ends.
class AdapterProcess {
 public:
  /// Throws a RunError if there is no Java.
  AdapterProcess();
  AdapterProcess(const AdapterProcess&) = delete;
  AdapterProcess& operator=(const AdapterProcess&) = delete;
  /// Waits for that.
  ~AdapterProcess();

  /// Gives its reply, or throws its refusal as a RunError.
  std::string request(const std::vector<std::string>& words);

 private:
  Pipe in_;
  Pipe out_;
  cluster::FrameReader frames_{out_.read_end.get()};
  std::optional<pid_t> process_;
};

}  // namespace storm
