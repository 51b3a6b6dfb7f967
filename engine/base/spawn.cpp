#include "engine/base/spawn.h"

#include <fmt/core.h>
#include <sys/wait.h>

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

#include "engine/base/text.h"

namespace storm {
namespace {

namespace bp = boost::process;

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

}  // namespace

std::string Command::shown() const {
  return "[" + printable(join(argv)) + "]";
}

pid_t spawn(const Command& command, const std::array<int, 3>& streams,
            const std::function<void()>& before_exec) {
  bp::environment env = boost::this_process::environment();
  for (const auto& [name, value] : command.env) env[name] = value;
  // Boost would pass the program's path in place of the name that it was given by.
  std::vector<char*> argv;
  argv.reserve(command.argv.size() + 1);
  for (const std::string& argument : command.argv) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);
  const auto prepare = [&](auto& executor) {
    executor.cmd_line = argv.data();
    for (int fd = 0; const int stream : streams) dup2(stream, fd++);
    for (const int ignored : {SIGPIPE, SIGXFSZ}) std::signal(ignored, SIG_DFL);
    if (before_exec) before_exec();
  };
  bp::child child(bp::exe = find_program(command, env), env, bp::start_dir = command.folder,
                  bp::extend::on_exec_setup = prepare);
  child.detach();
  return child.id();
}

ExitStatus ExitStatus::of(int status) {
  return WIFSIGNALED(status) ? ExitStatus{.signal = WTERMSIG(status)} : ExitStatus{WEXITSTATUS(status)};
}

std::string ExitStatus::words() const {
  if (signal == 0) return fmt::format("exited with status {}", code);
  const char* name = sigdescr_np(signal);
  return fmt::format("was ended by signal {} ({})", signal, name != nullptr ? name : "unknown");
}

ExitStatus wait_for_exit(pid_t child) {
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return ExitStatus::of(status);
}

}  // namespace storm
