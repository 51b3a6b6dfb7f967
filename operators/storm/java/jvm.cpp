#include "operators/storm/java/jvm.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>

#include "engine/base/errors.h"
#include "engine/base/java.h"
#include "engine/base/text.h"

namespace storm::java {
namespace {

/// Java takes one byte less than the system does.
constexpr size_t kMostSocketPathBytes = sizeof(sockaddr_un::sun_path) - 2;

}  // namespace

const std::string& Jvm::answer() {
  if (class_path_.answer.empty()) start();
  return class_path_.answer;
}

Command Jvm::command() const {
  const std::string parts = class_path_.parts_folder.empty() ? java_parts_folder() : class_path_.parts_folder;
  const std::string users = join(class_path_.entries, ":");
  // As on a worker, Storm's classes come before the user's.
  return {.argv = {java_program(), "-XX:+UseParallelGC", "-XX:-UsePerfData", "-XX:+DisplayVMOutputToStderr",
                   "-XX:+ExitOnOutOfMemoryError", "-Xlog:disable", "-cp",
                   fmt::format("{0}/{1}:{0}/lib/*:{0}/host/*:{2}", parts, kAdapterJar, users),
                   "stormrun.host.Host", socket_path(), users}};
}

void Jvm::start() {
  scratch_.emplace("java");
  if (socket_path().size() > kMostSocketPathBytes) {
    throw RunError(fmt::format(
        "the path of Java's socket, {}, is longer than the limit of {} bytes; set TMPDIR to a shorter one",
        socket_path(), kMostSocketPathBytes));
  }
  write_file(scratch_->path() + "/order", order_);
  const Command java = command();
  Pipe out;
  try {
    const FileDescriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
    process_.emplace(java, std::array{nothing.get(), out.write_end.get(), STDERR_FILENO}, scratch_->path());
  } catch (const std::system_error& error) {
    throw RunError(
        fmt::format("a Java class needs Java 17 or later, in JAVA_HOME or on the PATH: cannot start {}: {}",
                    java.argv.front(), error.code().message()));
  }
  out.write_end = {};
  // It closes its stdout once the answer is written and it listens.
  for (std::array<char, 256> ignored{}; read(out.read_end.get(), ignored.data(), ignored.size()) != 0;) {
  }
  if (access((scratch_->path() + "/answer").c_str(), F_OK) != 0)
    throw RunError(
        fmt::format("Java {} as it started; a Java class needs Java 17 or later", process_->end().words()));
  class_path_.answer = read_file(scratch_->path() + "/answer");
}

FileDescriptor Jvm::connect() {
  if (!process_) start();
  FileDescriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_un address{.sun_family = AF_UNIX};
  socket_path().copy(address.sun_path, sizeof address.sun_path - 1);
  if (::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    throw RunError("cannot reach the JVM: " + system_message());
  return socket;
}

}  // namespace storm::java
