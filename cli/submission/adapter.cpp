#include "cli/submission/adapter.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "cli/views/log.h"
#include "engine/base/errors.h"
#include "engine/base/spawn.h"
#include "engine/base/text.h"

namespace storm {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> path_variable(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr && *value != '\0' ? std::optional<fs::path>(value) : std::nullopt;
}

/// Storm's client, and the folders in which the command `storm` looks for storm.yaml and for plugins.
std::string class_path() {
  std::vector<std::string> entries = {adapter_jar(), fs::path(adapter_jar()).parent_path() / "lib/*"};
  if (const auto home = path_variable("HOME")) entries.push_back(*home / ".storm");
  if (const auto folder = path_variable("STORM_CONF_DIR")) entries.push_back(*folder);
  if (const auto storm = path_variable("STORM_HOME"))
    entries.insert(entries.end(), {*storm / "conf", *storm / "extlib/*"});
  return join(entries, ":");
}

}  // namespace

std::string adapter_jar() {
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  for (const char* place : {"adapter", "../share/storm-run/adapter"}) {
    const fs::path jar = folder / place / "storm-run-adapter.jar";
    if (fs::exists(jar)) return jar.lexically_normal();
  }
  throw RunError(
      "submit needs storm-run-adapter.jar, which was not built with this program; use ./dev submit, "
      "or build the target storm-run-adapter");
}

AdapterProcess::AdapterProcess() {
  const std::optional<fs::path> java_home = path_variable("JAVA_HOME");
  const std::vector<std::string> argv = {java_home ? *java_home / "bin/java" : "java",
                                         "-XX:TieredStopAtLevel=1",
                                         "-XX:+UseSerialGC",
                                         "-XX:+DisplayVMOutputToStderr",
                                         "-Xlog:disable",
                                         "-cp",
                                         class_path(),
                                         "stormrun.Client"};
  try {
    // In a session of its own, it is spared the terminal's signals.
    process_ = spawn({argv}, {in_.read_end.get(), out_.write_end.get(), STDERR_FILENO}, [] { setsid(); });
  } catch (const std::system_error& error) {
    throw RunError(
        fmt::format("submit needs Java 17 or later, in JAVA_HOME or on the PATH: cannot start {}: {}",
                    argv.front(), error.code().message()));
  }
  in_.read_end = {};
  out_.write_end = {};
}

AdapterProcess::~AdapterProcess() {
  in_.write_end = {};
  out_.read_end = {};
  if (process_) wait_for_exit(*process_);
}

std::string AdapterProcess::request(const std::vector<std::string>& words) {
  std::string body;
  for (const std::string& word : words) body += word + '\0';
  write_all(in_.write_end.get(),
            cluster::FrameHeader{cluster::FrameKind::Request, body.size()}.bytes() + body);
  do {
    while (const std::optional<cluster::Frame> frame = frames_.next()) {
      if (frame->kind == cluster::FrameKind::Reply) return std::string(frame->body);
      if (frame->kind == cluster::FrameKind::Failure) throw RunError(std::string(frame->body));
      log_line(frame->body);
    }
  } while (frames_.fill());
  const int status = process_ ? wait_for_exit(*std::exchange(process_, std::nullopt)).as_in_shell() : 0;
  throw RunError(fmt::format("Java has ended with status {}; submit needs Java 17 or later", status));
}

}  // namespace storm
