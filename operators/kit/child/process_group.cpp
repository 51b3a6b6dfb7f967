#include "operators/kit/child/process_group.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

namespace storm {
namespace {

/// The kernel can tie only a direct child to one thread's life. So each group has a guard, which is told
/// the group's number through a pipe and kills the group when that pipe closes, as it does even on SIGKILL.
constexpr const char* kGuardScript =
    R"(trap '' HUP INT TERM; read -r group && { read -r _; kill -KILL "-$group"; }; [ -z "$1" ] || rm -rf -- "$1")";

void enter_own_group() {
  setpgid(0, 0);
  close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
}

void tell_guard(int lifeline) {
  const fmt::format_int group(getpid());
  if (!write_all(lifeline, {group.data(), group.size()}) || !write_all(lifeline, "\n")) _exit(EXIT_FAILURE);
}

pid_t start_guard(int lifeline, const std::string& scratch) {
  const FileDescriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  return spawn({.argv = {"/bin/sh", "-c", kGuardScript, "storm-run-guard", scratch}},
               {lifeline, nowhere.get(), nowhere.get()}, enter_own_group);
}

}  // namespace

ProcessGroup::ProcessGroup(const Command& command, const std::array<int, 3>& streams,
                           const std::string& scratch) {
  Pipe lifeline;
  guard_ = start_guard(lifeline.read_end.get(), scratch);
  lifeline_ = std::move(lifeline.write_end);
  try {
    leader_ = spawn(command, streams, [this] {
      enter_own_group();
      tell_guard(lifeline_.get());
    });
    exit_fd_ = FileDescriptor(static_cast<int>(syscall(SYS_pidfd_open, leader_, 0)));
    if (!exit_fd_) throw std::system_error(errno, std::generic_category());
  } catch (...) {
    end();
    throw;
  }
}

ExitStatus ProcessGroup::end() {
  // Until the leader is reaped, its number cannot pass to another group.
  if (leader_ > 0) kill(-leader_, SIGKILL);
  if (guard_ > 0) {
    kill(guard_, SIGKILL);
    wait_for_exit(std::exchange(guard_, 0));
  }
  if (leader_ > 0) {
    kill(leader_, SIGKILL);
    status_ = wait_for_exit(std::exchange(leader_, 0));
  }
  return status_;
}

}  // namespace storm
