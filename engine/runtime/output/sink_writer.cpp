#include "engine/runtime/output/sink_writer.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "engine/base/errors.h"
#include "engine/base/text.h"

namespace storm {
namespace {

constexpr size_t kMostWaitingBytes = kMiB;
constexpr size_t kTailBytes = 64;
/// Waking the thread costs as much as writing thousands of rows. So once it has written more than a few, it
/// lets text gather for a moment, or until there is this much.
constexpr size_t kFewRowsBytes = 512;
constexpr size_t kGatheredBytes = kMostWaitingBytes / 2;
constexpr Duration kMoment = std::chrono::milliseconds(2);
constexpr size_t kShortTextBytes = 16 * kKiB;
/// Text waits this long for more to be compressed with.
constexpr Duration kGatheringTime = std::chrono::seconds(1);

}  // namespace

void OutputMark::extend(std::string_view more) {
  bytes += more.size();
  tail += more.substr(more.size() - std::min(more.size(), kTailBytes));
  tail.erase(0, tail.size() - std::min(tail.size(), kTailBytes));
}

void OutputMark::require_in(const std::string& path, const std::string& component) const {
  std::ifstream file(path, std::ios::binary);
  std::string found(tail.size(), '\0');
  file.seekg(static_cast<std::streamoff>(bytes - tail.size()));
  if (file.read(found.data(), std::ssize(found)) && found == tail) return;
  throw RunError(
      fmt::format("cannot resume: {} does not hold the {} that {} has written so far; put its file there",
                  path, count_of(bytes, "byte"), quote(component)));
}

void OutputMark::save(ByteWriter& state) const {
  state.put_count(bytes);
  state.put_bytes(tail);
}

OutputMark OutputMark::read(ByteReader& state) {
  return {state.count(), std::string(state.bytes())};
}

SinkWriter::SinkWriter(Target target, const Event& failed)
    : target_(std::move(target)), failed_(failed), thread_([this] { write_until_closed(); }) {}

void SinkWriter::write(std::string text) {
  take(std::move(text), true);
}

void SinkWriter::write_heading(std::string text) {
  take(std::move(text), false);
}

void SinkWriter::take(std::string text, bool commits) {
  if (text.empty()) return;
  const std::scoped_lock lock(mutex_);
  if (!is_compressed()) mark_.extend(text);
  given_bytes_ += text.size();
  waiting_bytes_ += text.size();
  if (!waiting_.empty() && waiting_.back().size() + text.size() < kShortTextBytes) {
    waiting_.back() += text;
  } else {
    waiting_.push_back(std::move(text));
  }
  if (waiting_bytes_ >= kMostWaitingBytes && !full_.exchange(true)) has_room_.lower();
  committed_ = committed_ || commits || full_;
  if (!gathers_ || waiting_bytes_ >= kGatheredBytes) changed_.notify_one();
}

Coroutine SinkWriter::room() {
  while (full_) co_await Pause{.reason = Pause::Reason::Blocked, .readable = has_room_.fd()};
}

bool SinkWriter::is_terminal() const {
  return isatty(target_.fd) == 1;
}

void SinkWriter::continue_from(OutputMark mark) {
  const std::scoped_lock lock(mutex_);
  mark_ = std::move(mark);
  kept_bytes_ = mark_.bytes;
  continues_ = true;
}

uint64_t SinkWriter::given() const {
  const std::scoped_lock lock(mutex_);
  return given_bytes_;
}

bool SinkWriter::await(uint64_t bytes) {
  std::unique_lock lock(mutex_);
  if (bytes > written_bytes_) {
    committed_ = true;
    awaited_bytes_ = std::max(awaited_bytes_, bytes);
    changed_.notify_one();
    has_written_.wait(lock, [&] { return written_bytes_ >= bytes; });
  }
  return error_ == 0;
}

OutputMark SinkWriter::mark() {
  if (is_compressed()) await(given());
  const std::scoped_lock lock(mutex_);
  return mark_;
}

void SinkWriter::commit() {
  const std::scoped_lock lock(mutex_);
  committed_ = true;
  changed_.notify_one();
}

bool SinkWriter::is_committed() const {
  const std::scoped_lock lock(mutex_);
  return committed_;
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
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return committed_ || closed_; });
  if (!committed_) return;
  if (const uint64_t kept = kept_bytes_; target_.replaces) {
    lock.unlock();
    cut_back(kept);
    lock.lock();
  }
  while (true) {
    changed_.wait(lock, [&] { return closed_ || !waiting_.empty(); });
    if (is_compressed())
      changed_.wait_for(lock, kGatheringTime,
                        [&] { return closed_ || full_ || awaited_bytes_ > written_bytes_; });
    // A file of no bytes is no valid archive.
    const bool needs_frame = is_compressed() && mark_.bytes == 0 && error_ == 0;
    if (waiting_.empty() && !needs_frame) return;
    std::vector<std::string> texts = std::exchange(waiting_, {});
    const size_t bytes = std::exchange(waiting_bytes_, 0);
    if (full_.exchange(false)) has_room_.raise();
    lock.unlock();
    std::string frame;
    if (is_compressed()) {
      frame = put_compressed(texts);
    } else {
      for (const std::string& text : texts) put(text);
    }
    texts.clear();
    lock.lock();
    mark_.extend(frame);
    written_bytes_ += bytes;
    has_written_.notify_all();
    gathers_ = bytes > kFewRowsBytes;
    if (gathers_)
      changed_.wait_for(lock, kMoment, [&] {
        return closed_ || waiting_bytes_ >= kGatheredBytes || awaited_bytes_ > written_bytes_;
      });
    gathers_ = false;
  }
}

void SinkWriter::cut_back(uint64_t size) {
  const auto end = static_cast<off_t>(size);
  if (ftruncate(target_.fd, end) != 0 || lseek(target_.fd, end, SEEK_SET) < 0) fail(errno);
}

std::string SinkWriter::put_compressed(const std::vector<std::string>& texts) {
  try {
    std::string all;
    for (const std::string& text : texts) all += text;
    std::string frame = compressed(all, target_.compression);
    put(frame);
    return frame;
  } catch (const std::bad_alloc&) {
    fail(ENOMEM);
    return {};
  }
}

void SinkWriter::put(std::string_view bytes) {
  if (error_ == 0 && !target_.write(target_.fd, bytes)) fail(errno);
}

void SinkWriter::fail(int error) {
  error_ = error;
  failed_.raise();
}

}  // namespace storm
