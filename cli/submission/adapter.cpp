#include "cli/submission/adapter.h"

#include <fmt/core.h>
#include <unistd.h>

#include "cli/views/log.h"
#include "engine/base/errors.h"
#include "engine/base/java.h"
#include "engine/base/spawn.h"
#include "engine/base/text.h"

namespace storm {
namespace {

/// Storm's client, and the folders in which the command `storm` looks for storm.yaml and for plugins.
std::string class_path() {
  std::vector<std::string> entries = {adapter_jar(), java_parts_folder() + "/lib/*"};
  if (const auto home = path_variable("HOME")) entries.push_back(*home + "/.storm");
  if (const auto folder = path_variable("STORM_CONF_DIR")) entries.push_back(*folder);
  if (const auto storm = path_variable("STORM_HOME"))
    entries.insert(entries.end(), {*storm + "/conf", *storm + "/extlib/*"});
  return join(entries, ":");
}

}  // namespace

std::string adapter_jar() {
  return java_parts_folder() + "/" + kAdapterJar;
}

AdapterProcess::AdapterProcess() {
  const std::vector<std::string> argv = {java_program(),     "-XX:TieredStopAtLevel=1",
                                         "-XX:+UseSerialGC", "-XX:+DisplayVMOutputToStderr",
                                         "-Xlog:disable",    "-cp",
                                         class_path(),       "stormrun.Client"};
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
