#include "engine/base/file_descriptor.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "engine/base/errors.h"

namespace storm {

FileDescriptor::~FileDescriptor() {
  if (fd_ >= 0) close(fd_);
}

bool write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(fd, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd writable{fd, POLLOUT, 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

std::optional<int> standard_fd_of(const std::string& path) {
  struct stat named{};
  struct stat standard{};
  if (stat(path.c_str(), &named) != 0) return std::nullopt;
  for (const int fd : {STDOUT_FILENO, STDERR_FILENO}) {
    if (fstat(fd, &standard) == 0 && standard.st_dev == named.st_dev && standard.st_ino == named.st_ino)
      return fd;
  }
  return std::nullopt;
}

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
  read_end = FileDescriptor(ends[0]);
  write_end = FileDescriptor(ends[1]);
}

void poll_for(std::span<pollfd> fds, std::optional<Duration> timeout) {
  using namespace std::chrono_literals;
  const Duration left = std::max(timeout.value_or(Duration()), Duration());
  const timespec time{left / 1s, (left % 1s).count()};
  ppoll(fds.data(), fds.size(), timeout ? &time : nullptr, nullptr);
}

std::string read_file(const std::string& path, size_t most) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 16 * kKiB> block{};
  while (file && text.size() <= most)
    text.append(block.data(), static_cast<size_t>(file.read(block.data(), block.size()).gcount()));
  if (text.size() > most)
    throw RunError(fmt::format("{} is larger than the limit of {}", path, format_size(most)));
  if (!file.eof()) throw RunError(fmt::format("cannot read {}: {}", path, system_message()));
  return text;
}

void write_file(const std::string& path, std::string_view content) {
  const std::optional<int> standard = standard_fd_of(path);
  const FileDescriptor file(standard ? dup(*standard)
                                     : open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file || !write_all(file.get(), content)) {
    throw RunError(fmt::format("cannot write {}: {}", path, system_message()));
  }
}

Event::Event() : fd_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (!fd_) throw RunError("cannot make an event descriptor: " + system_message());
}

void Event::raise() const {
  eventfd_write(fd_.get(), 1);
}

void Event::lower() const {
  eventfd_t count = 0;
  eventfd_read(fd_.get(), &count);
}

}  // namespace storm
