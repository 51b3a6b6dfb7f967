#include "engine/runtime/sinks.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "engine/data/errors.h"

namespace storm {
namespace {

[[noreturn]] void cannot_write(const std::string& name, const std::string& reason) {
  throw RunError(fmt::format("cannot write {}: {}", name, reason));
}

}  // namespace

Sinks::~Sinks() {
  for (const Destination& destination : destinations_) {
    if (destination.created && !begun_) unlink(destination.name().c_str());
  }
}

Sink& Sinks::open(const std::optional<std::string>& path) {
  Destination destination{path};
  if (path) {
    destination.created = access(path->c_str(), F_OK) != 0;
    destination.file = FileDescriptor(::open(path->c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
    if (!destination.file) cannot_write(*path, system_message());
  }
  const int fd = path ? destination.file.get() : stdout_fd_;
  struct stat status{};
  if (fstat(fd, &status) != 0) cannot_write(destination.name(), system_message());
  if (S_ISREG(status.st_mode)) destination.id = {status.st_dev, status.st_ino};
  for (const Destination& other : destinations_) {
    if (!path && !other.path) return *other.writer;
    if (other.id && other.id == destination.id)
      cannot_write(destination.name(), "another sink writes it too");
  }
  destination.writer = std::make_unique<SinkWriter>(fd, failed_, path ? write_all : write_stdout_);
  return *destinations_.emplace_back(std::move(destination)).writer;
}

void Sinks::will_read(const std::string& path) {
  struct stat status{};
  const int result = path == InputPath::kStdin ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status);
  if (result == 0) inputs_.emplace(status.st_dev, status.st_ino);
}

void Sinks::begin() {
  for (const Destination& destination : destinations_) {
    if (destination.id && inputs_.contains(*destination.id))
      cannot_write(destination.name(), "it is also an input");
  }
  for (const Destination& destination : destinations_) {
    if (destination.file && destination.id && ftruncate(destination.file.get(), 0) != 0) {
      cannot_write(destination.name(), system_message());
    }
  }
  begun_ = true;
}

std::optional<int> Sinks::stdout_pipe() const {
  const bool in_use = std::ranges::any_of(destinations_, [](const Destination& each) { return !each.path; });
  struct stat status{};
  return in_use && fstat(stdout_fd_, &status) == 0 && S_ISFIFO(status.st_mode) ? std::optional(stdout_fd_)
                                                                               : std::nullopt;
}

bool Sinks::has_files() const {
  return std::ranges::any_of(destinations_, [](const Destination& each) { return each.path.has_value(); });
}

bool Sinks::check() {
  failed_.lower();
  bool stdout_closed = false;
  for (const Destination& destination : destinations_) {
    const int error = destination.writer->error();
    if (error == EPIPE && !destination.path) {
      stdout_closed = true;
    } else if (error != 0) {
      cannot_write(destination.name(), system_message(error));
    }
  }
  return stdout_closed;
}

bool Sinks::close() {
  for (const Destination& destination : destinations_) destination.writer->close();
  return check();
}

}  // namespace storm
