#pragma once

#include <string>
#include <string_view>

#include "engine/base/file_descriptor.h"

namespace storm {

/// A file in memory. A child inherits it, and can open it by its path.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view content = {});

  int fd() const { return file_.get(); }
  std::string path() const;
  std::string content() const { return read_file(path()); }

 private:
  FileDescriptor file_;
};

}  // namespace storm
