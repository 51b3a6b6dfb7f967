#include "operators/process/process_group.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// Boost 1.74's headers use this without including it.
#include <algorithm>
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/search_path.hpp>
#include <boost/process/start_dir.hpp>
#include <csignal>
#include <cstring>

namespace storm {
namespace {

namespace bp = boost::process;

/// The kernel can tie only a direct child to one thread's life. So each group has a guard, which is told
/// the group's number through a pipe and kills the group when that pipe closes, as it does even on SIGKILL.
constexpr const char* kGuardScript =
    R"(trap '' HUP INT TERM; read -r group && { read -r _; kill -KILL "-$group"; }; [ -z "$1" ] || rm -rf -- "$1")";

/// Runs between fork and exec, so it may not allocate.
void enter_own_group(const std::array<int, 3>& streams) {
  setpgid(0, 0);
  for (int fd = 0; const int stream : streams) dup2(stream, fd++);
  close_range(static_cast<unsigned>(streams.size()), ~0U, CLOSE_RANGE_CLOEXEC);
  for (const int ignored : {SIGPIPE, SIGXFSZ}) std::signal(ignored, SIG_DFL);
}

void tell_guard(int lifeline) {
  const fmt::format_int group(getpid());
  if (!write_all(lifeline, {group.data(), group.size()}) || !write_all(lifeline, "\n")) _exit(EXIT_FAILURE);
}

pid_t let_go(bp::child child) {
  child.detach();
  return child.id();
}

pid_t start_guard(int lifeline, const std::string& scratch) {
  const FileDescriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  std::vector<std::string> arguments = {"-c", kGuardScript, "storm-run-guard"};
  if (!scratch.empty()) arguments.push_back(scratch);
  const auto prepare = [&](auto& /*executor*/) { enter_own_group({lifeline, nowhere.get(), nowhere.get()}); };
  return let_go(bp::child(bp::exe = "/bin/sh", bp::args = arguments, bp::extend::on_exec_setup = prepare));
}

/// As a shell in the command's folder and environment would find it.
std::string find_program(const Command& command, bp::environment& env) {
  const std::string& name = command.argv.front();
  if (name.find('/') != std::string::npos) return name;
  std::vector<boost::filesystem::path> folders;
  for (const std::string& folder : env["PATH"].to_vector())
    folders.push_back(boost::filesystem::absolute(folder, command.folder));
  const boost::filesystem::path found = bp::search_path(name, folders);
  if (found.empty()) throw std::system_error(ENOENT, std::generic_category());
  return found.string();
}

pid_t start_leader(const Command& command, const std::array<int, 3>& streams, int lifeline) {
  bp::environment env = boost::this_process::environment();
  for (const auto& [name, value] : command.env) env[name] = value;
  // Boost would pass the program's path in place of the name that it was given by.
  std::vector<char*> argv;
  argv.reserve(command.argv.size() + 1);
  for (const std::string& argument : command.argv) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);
  const auto prepare = [&](auto& executor) {
    executor.cmd_line = argv.data();
    enter_own_group(streams);
    tell_guard(lifeline);
  };
  return let_go(bp::child(bp::exe = find_program(command, env), env, bp::start_dir = command.folder,
                          bp::extend::on_exec_setup = prepare));
}

int reap(pid_t process) {
  int status = 0;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

}  // namespace

std::string ExitStatus::words() const {
  if (signal == 0) return fmt::format("exited with status {}", code);
  const char* name = sigdescr_np(signal);
  return fmt::format("was ended by signal {} ({})", signal, name != nullptr ? name : "unknown");
}

ProcessGroup::ProcessGroup(const Command& command, const std::array<int, 3>& streams,
                           const std::string& scratch) {
  Pipe lifeline;
  guard_ = start_guard(lifeline.read_end.get(), scratch);
  lifeline_ = std::move(lifeline.write_end);
  try {
    leader_ = start_leader(command, streams, lifeline_.get());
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
    reap(std::exchange(guard_, 0));
  }
  if (leader_ > 0) {
    kill(leader_, SIGKILL);
    const int status = reap(std::exchange(leader_, 0));
    status_ = WIFSIGNALED(status) ? ExitStatus{.signal = WTERMSIG(status)} : ExitStatus{WEXITSTATUS(status)};
  }
  return status_;
}

}  // namespace storm
