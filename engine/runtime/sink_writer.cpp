#include "engine/runtime/sink_writer.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace storm {
namespace {

constexpr size_t kMostWaitingBytes = kMiB;
constexpr size_t kTailBytes = 64;

}  // namespace

SinkWriter::SinkWriter(int fd, const Event& failed, WriteAll write)
    : fd_(fd), failed_(failed), write_(std::move(write)), thread_([this] { write_until_closed(); }) {}

void SinkWriter::write(std::string text) {
  if (text.empty()) return;
  const std::scoped_lock lock(mutex_);
  given_.bytes += text.size();
  given_.tail.append(text, text.size() - std::min(text.size(), kTailBytes));
  given_.tail.erase(0, given_.tail.size() - std::min(given_.tail.size(), kTailBytes));
  waiting_bytes_ += text.size();
  waiting_.push_back(std::move(text));
  if (waiting_bytes_ >= kMostWaitingBytes && !full_.exchange(true)) has_room_.lower();
  changed_.notify_one();
}

Work SinkWriter::room() {
  while (full_) co_await Pause{.reason = Pause::Reason::Blocked, .readable = has_room_.fd()};
}

bool SinkWriter::is_terminal() const {
  return isatty(fd_) == 1;
}

OutputMark SinkWriter::mark() const {
  const std::scoped_lock lock(mutex_);
  return given_;
}

void SinkWriter::continue_from(OutputMark mark) {
  const std::scoped_lock lock(mutex_);
  given_ = std::move(mark);
  written_bytes_ = given_.bytes;
  continues_ = true;
}

bool SinkWriter::await(uint64_t bytes) {
  std::unique_lock lock(mutex_);
  has_written_.wait(lock, [&] { return written_bytes_ >= bytes; });
  return error_ == 0;
}

void SinkWriter::close() {
  {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
  }
  changed_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void SinkWriter::write_until_closed() {
  while (true) {
    std::vector<std::string> texts;
    {
      std::unique_lock lock(mutex_);
      written_bytes_ = given_.bytes - waiting_bytes_;
      has_written_.notify_all();
      changed_.wait(lock, [&] { return closed_ || !waiting_.empty(); });
      if (waiting_.empty()) return;
      texts.swap(waiting_);
      waiting_bytes_ = 0;
      if (full_.exchange(false)) has_room_.raise();
    }
    for (const std::string& text : texts) {
      if (error_ != 0 || write_(fd_, text)) continue;
      error_ = errno;
      failed_.raise();
    }
  }
}

}  // namespace storm
