#include "cli/testing/captured_run.h"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "cli/testing/memory_file.h"
#include "engine/base/spawn.h"

namespace storm {
namespace {

/// A child that prints more than this is taken to be endless.
constexpr off_t kMostOutputBytes = 256 * kMiB;

}  // namespace

CapturedRun run_captured(const std::vector<std::string>& argv, const std::string& folder,
                         std::string_view input, Duration timeout) {
  const MemoryFile in(input);
  const MemoryFile out;
  const MemoryFile err;
  const pid_t child = spawn({.argv = argv, .folder = folder}, {in.fd(), out.fd(), err.fd()});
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
  return {ExitStatus::of(status).as_in_shell(), out.content(), err.content()};
}

}  // namespace storm
