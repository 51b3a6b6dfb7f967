#include "cli/testing/memory_file.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include "engine/base/errors.h"

namespace storm {

MemoryFile::MemoryFile(std::string_view content) : file_(memfd_create("storm-run", 0)) {
  if (!file_ || !write_all(fd(), content) || lseek(fd(), 0, SEEK_SET) != 0) {
    throw RunError("cannot make a file in memory: " + system_message());
  }
}

std::string MemoryFile::path() const {
  return fmt::format("/proc/self/fd/{}", fd());
}

}  // namespace storm
