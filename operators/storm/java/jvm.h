#pragma once

#include <optional>

#include "engine/base/scratch_folder.h"
#include "engine/config/class_path.h"
#include "operators/kit/child/process_group.h"

namespace storm::java {

/// The child that runs all Java classes of this process: Host.java. It is started when it is first needed,
/// and outlives neither this object nor this process. One thread at a time uses it, and every failure is a
/// RunError.
class Jvm {
 public:
  /// `order` is the JSON of the objects that it is to make.
  Jvm(ClassPath class_path, std::string order)
      : class_path_(std::move(class_path)), order_(std::move(order)) {}

  /// What it says of them.
  const std::string& answer();
  /// A socket to a thread of its own there.
  FileDescriptor connect();

 private:
  void start();
  Command command() const;
  std::string socket_path() const { return scratch_->path() + "/jvm"; }

  ClassPath class_path_;
  std::string order_;
  std::optional<ScratchFolder> scratch_;
  std::optional<ProcessGroup> process_;
};

}  // namespace storm::java
