#include "operators/kit/files/byte_stream.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "engine/base/errors.h"
#include "engine/base/file_descriptor.h"

namespace storm {
namespace {

class FileStream final : public ByteStream {
 public:
  FileStream(const FilePart& part, ReadProgress* progress)
      : name_(part.name()),
        // Opening a named pipe would otherwise wait for its writer.
        file_(part.is_stdin() ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : open(part.path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)),
        left_(part.end.value_or(UINT64_MAX) - part.begin),
        progress_(part.sized ? progress : nullptr) {
    struct stat status{};
    if (!file_ || fstat(fd(), &status) != 0) cannot_read(name_, system_message());
    if (part.begin > 0 && lseek(fd(), static_cast<off_t>(part.begin), SEEK_SET) < 0)
      cannot_read(name_, system_message());
    may_wait_ = !S_ISREG(status.st_mode);
    // A larger pipe lets its writer run ahead. If the system refuses, it is only slower.
    if (S_ISFIFO(status.st_mode)) fcntl(fd(), F_SETPIPE_SZ, static_cast<int>(kMiB));
  }

  std::optional<size_t> read(std::span<char> room) override {
    // Stdin is shared with other processes, so it is asked rather than made non-blocking.
    pollfd readable{fd(), POLLIN, 0};
    if (may_wait_ && poll(&readable, 1, 0) <= 0) return std::nullopt;
    const ssize_t result = ::read(fd(), room.data(), std::min<uint64_t>(room.size(), left_));
    if (result < 0 && (errno == EAGAIN || errno == EINTR)) return std::nullopt;
    if (result < 0) cannot_read(name_, system_message());
    const auto count = static_cast<size_t>(result);
    left_ -= count;
    if (progress_ != nullptr) progress_->done += count;
    return count;
  }

  int fd() const override { return file_.get(); }

  void skip(uint64_t bytes) override {
    if (lseek(fd(), static_cast<off_t>(bytes), SEEK_CUR) < 0) cannot_read(name_, system_message());
    left_ -= bytes;
    if (progress_ != nullptr) progress_->done += bytes;
  }

 private:
  std::string name_;
  FileDescriptor file_;
  uint64_t left_;
  ReadProgress* progress_;
  bool may_wait_ = false;
};

class FullBlocks final : public ByteStream {
 public:
  explicit FullBlocks(std::unique_ptr<ByteStream> source) : source_(std::move(source)) {}

  std::optional<size_t> read(std::span<char> room) override {
    size_t filled = 0;
    while (filled < room.size() && !ended_) {
      const std::optional<size_t> count = source_->read(room.subspan(filled));
      filled += count.value_or(0);
      ended_ = count == 0;
      pollfd readable{fd(), POLLIN, 0};
      // Only a signal ends the wait early.
      if (!count && poll(&readable, 1, -1) < 0) return filled > 0 ? std::optional(filled) : std::nullopt;
    }
    return filled;
  }

  int fd() const override { return source_->fd(); }

 private:
  std::unique_ptr<ByteStream> source_;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<ByteStream> in_full_blocks(std::unique_ptr<ByteStream> stream) {
  return std::make_unique<FullBlocks>(std::move(stream));
}

std::unique_ptr<ByteStream> open_file(const FilePart& part, ReadProgress* progress) {
  return std::make_unique<FileStream>(part, progress);
}

void scan_file(const FilePart& part, const std::function<bool(std::string_view)>& visit) {
  const std::unique_ptr<ByteStream> stream = open_file(part, nullptr);
  std::array<char, 16 * kKiB> block{};
  while (const size_t count = stream->read(block).value_or(0)) {
    if (!visit(std::string_view(block.data(), count))) return;
  }
}

void cannot_read(const std::string& name, const std::string& reason) {
  throw RunError(fmt::format("cannot read {}: {}", name, reason));
}

}  // namespace storm
