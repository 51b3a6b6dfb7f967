#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "engine/base/file_descriptor.h"

namespace storm {

/// The adapter's jar, installed or built with this program. Throws a RunError if it is not there.
std::string adapter_jar();

/// One of the adapter's main classes in a JVM. It writes frames to its stdout, and clears up and ends when
/// its stdin does, so it leaves nothing behind however this process ends.
class AdapterProcess {
 public:
  /// The class is taken from `jar`. Throws a RunError if there is no Java.
  AdapterProcess(const std::string& main_class, const std::vector<std::string>& arguments,
                 const std::string& jar);
  AdapterProcess(const AdapterProcess&) = delete;
  AdapterProcess& operator=(const AdapterProcess&) = delete;
  /// Dismisses it and waits.
  ~AdapterProcess();

  int output() const { return output_.get(); }
  /// Answers a frame `Stored`: the deliveries before it have been printed.
  void confirm() const { write_all(input_.get(), "\n"); }
  void dismiss() { input_ = {}; }
  /// Waits for its end. Throws a RunError unless that was a good one.
  void finish();

 private:
  FileDescriptor input_;
  FileDescriptor output_;
  std::optional<pid_t> process_;
};

}  // namespace storm
