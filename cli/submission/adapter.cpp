#include "cli/submission/adapter.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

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
std::string class_path(const std::string& jar) {
  std::vector<std::string> entries = {jar, fs::path(adapter_jar()).parent_path() / "lib/*"};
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

AdapterProcess::AdapterProcess(const std::string& main_class, const std::vector<std::string>& arguments,
                               const std::string& jar) {
  const std::optional<fs::path> java_home = path_variable("JAVA_HOME");
  std::vector<std::string> argv = {java_home ? *java_home / "bin/java" : "java",
                                   "-XX:TieredStopAtLevel=1",
                                   "-XX:+UseSerialGC",
                                   "-XX:+DisplayVMOutputToStderr",
                                   "-Xlog:disable",
                                   "-Dstorm.jar=" + jar,
                                   "-cp",
                                   class_path(jar),
                                   "stormrun." + main_class};
  argv.insert(argv.end(), arguments.begin(), arguments.end());
  Pipe in;
  Pipe out;
  try {
    // In a session of its own, it is spared the terminal's signals.
    process_ = spawn({argv}, {in.read_end.get(), out.write_end.get(), STDERR_FILENO}, [] { setsid(); });
  } catch (const std::system_error& error) {
    throw RunError(
        fmt::format("submit needs Java 17 or later, in JAVA_HOME or on the PATH: cannot start {}: {}",
                    argv.front(), error.code().message()));
  }
  input_ = std::move(in.write_end);
  output_ = std::move(out.read_end);
}

AdapterProcess::~AdapterProcess() {
  dismiss();
  output_ = {};
  if (process_) wait_for_exit(*process_);
}

void AdapterProcess::finish() {
  const int status = process_ ? wait_for_exit(*process_).as_in_shell() : 0;
  process_.reset();
  if (status != 0)
    throw RunError(fmt::format("Java has ended with status {}; submit needs Java 17 or later", status));
}

}  // namespace storm
