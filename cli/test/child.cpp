#include "cli/test/child.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "cli/spawn.h"
#include "engine/data/errors.h"

namespace storm {
namespace {

/// A child that prints more than this is taken to be endless.
constexpr off_t kMostOutputBytes = 256 * kMiB;

}  // namespace

MemoryFile::MemoryFile(std::string_view content) : file_(memfd_create("storm-run-test", 0)) {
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

ChildResult run_child(const std::vector<std::string>& argv, const std::string& folder, std::string_view input,
                      Duration timeout) {
  const MemoryFile in(input);
  const MemoryFile out;
  const MemoryFile err;
  const pid_t child = spawn(argv, folder, {in.fd(), out.fd(), err.fd()});
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (std::chrono::steady_clock::now() > deadline || lseek(out.fd(), 0, SEEK_CUR) > kMostOutputBytes) {
      kill(child, SIGKILL);
      waitpid(child, &status, 0);
      return {std::nullopt, "", err.content()};
    }
    poll(nullptr, 0, 1);
  }
  return {exit_status(status), out.content(), err.content()};
}

}  // namespace storm
