#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "engine/base/units.h"

struct pollfd;

namespace storm {

/// Owns a descriptor, or none.
class FileDescriptor {
 public:
  FileDescriptor() = default;
  /// Takes the result of a call such as `open`, which may have failed.
  explicit FileDescriptor(int fd) : fd_(fd) {}
  FileDescriptor(FileDescriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~FileDescriptor();

  explicit operator bool() const { return fd_ >= 0; }
  int get() const { return fd_; }

 private:
  int fd_ = -1;
};

struct Pipe {
  /// Neither end is inherited by a program that is not given it. Throws a std::system_error.
  Pipe();

  FileDescriptor read_end;
  FileDescriptor write_end;
};

/// Writes every byte, waiting if it must. False, with errno set, if that fails.
bool write_all(int fd, std::string_view bytes);

/// Stdout or stderr, if the path leads to the same file. Opening that anew would write over what it holds.
std::optional<int> standard_fd_of(const std::string& path);

/// Waits until one of the descriptors is ready or the time is up, but may return sooner.
void poll_for(std::span<pollfd> fds, std::optional<Duration> timeout);

/// The content of a file. Throws a RunError that names it, also if it has more than `most` bytes.
std::string read_file(const std::string& path, size_t most = SIZE_MAX);

/// Replaces the content of a file, or adds to stdout or stderr. Throws a RunError that names it.
void write_file(const std::string& path, std::string_view content);

/// A flag that `poll` can wait for: its descriptor is readable while it is raised.
class Event {
 public:
  Event();

  /// Safe in a signal handler.
  void raise() const;
  void lower() const;
  int fd() const { return fd_.get(); }

 private:
  FileDescriptor fd_;
};

}  // namespace storm
