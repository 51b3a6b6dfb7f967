#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "cli/command_line.h"
#include "cli/commands/commands.h"
#include "cli/invocation/interrupts.h"
#include "cli/views/log.h"
#include "engine/base/errors.h"
#include "operators/builtins.h"

namespace {

/// Followed files and children's pipes can pass the usual 1,024. Children inherit the limit, and some close
/// every descriptor below it, so it is not raised all the way.
void allow_more_open_files() {
  constexpr rlim_t kEnough = 65'536;
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= kEnough) return;
  limit.rlim_cur = std::min(limit.rlim_max, kEnough);
  setrlimit(RLIMIT_NOFILE, &limit);
}

void prepare_process() {
  allow_more_open_files();
  // A closed pipe or a file at its size limit is then an error that can be named, not a silent death.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
  // A standard descriptor that came closed must not go to the next file opened. Using this one fails.
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(fd, F_GETFD) < 0) open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
  // Batches come and go thousands of times a second; malloc is to keep their pages instead of remapping them.
  mallopt(M_MMAP_THRESHOLD, 4 * storm::kMiB);
  mallopt(M_TRIM_THRESHOLD, 32 * storm::kMiB);
}

}  // namespace

int main(int argc, char** argv) {
  using namespace storm;
  prepare_process();
  try {
    return dispatch({argv + 1, argv + argc}, builtin_registry());
  } catch (const UsageError& error) {
    log_entry({Severity::Error, "", error.what()});
    return kExitBadUsage;
  } catch (const RunError& error) {
    log_entry({Severity::Error, error.component, error.what()});
  } catch (const std::bad_alloc&) {
    log_entry({Severity::Error, "",
               "out of memory; give the run more, or have its bolts keep fewer keys and rows"});
  } catch (const std::exception& error) {
    log_entry({Severity::Error, "", error.what()});
  }
  return interrupt_status().value_or(kExitFailed);
}
