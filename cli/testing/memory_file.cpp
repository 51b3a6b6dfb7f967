#include "cli/testing/memory_file.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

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

std::string MemoryFile::content() const {
  std::string text(static_cast<size_t>(lseek(fd(), 0, SEEK_END)), '\0');
  text.resize(static_cast<size_t>(std::max<ssize_t>(0, pread(fd(), text.data(), text.size(), 0))));
  return text;
}

}  // namespace storm
