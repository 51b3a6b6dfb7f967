#pragma once

#include <memory>
#include <string_view>

#include "engine/base/buffer.h"
#include "engine/tuple/text_store.h"
#include "operators/kit/files/byte_stream.h"

namespace storm {

/// Reads a stream into shared buffers, so that rows can refer to its text instead of copying it.
class ChunkReader {
 public:
  /// If the stream begins `at_file_start`, a byte order mark is dropped, and text that is plainly not UTF-8
  /// is refused. `offset` counts from the number given.
  ChunkReader(std::unique_ptr<ByteStream> stream, std::string name, bool at_file_start, uint64_t offset = 0)
      : stream_(std::move(stream)),
        name_(std::move(name)),
        offset_(offset),
        at_file_start_(at_file_start),
        expects_mark_(at_file_start) {}

  const std::string& name() const { return name_; }

  /// Waits for more bytes behind `text`, or for the end. It adds about `most_lines` at most, and keeps the
  /// rest for the next time.
  Coroutine fill(size_t most_lines = SIZE_MAX);
  /// The same without waiting: false if there are none yet.
  bool try_fill(size_t most_lines = SIZE_MAX);
  /// Readable once that may give true.
  int fd() const { return stream_->fd(); }
  bool ended() const { return ended_; }

  /// What has been read and not yet consumed. It moves with every `fill`.
  std::string_view text() const { return {buffer_->data() + begin_, buffer_->size() - begin_ - withheld_}; }
  /// The end of `text` that has come since `mark_searched`, so that a long line is searched only once.
  std::string_view unsearched() const { return text().substr(std::max(searched_, offset_) - offset_); }
  void mark_searched() { searched_ = offset_ + text().size(); }
  /// Removes the first bytes of `text`, and makes `store` keep them alive.
  void consume(size_t bytes, TextStore& store);
  /// The same for bytes that nothing refers to.
  void drop(size_t bytes);
  /// Goes on at the start of a later line: see ByteStream::skip.
  void skip_to(uint64_t offset);

  /// How many of the stream's bytes lie before `text`.
  uint64_t offset() const { return offset_; }
  /// How many the stream has given.
  uint64_t bytes_read() const { return offset_ + text().size() + withheld_; }
  /// Whether `text` is all that has come of the file.
  bool at_file_start() const { return at_file_start_; }
  /// The last byte that has been consumed or dropped, or else a line feed.
  char last_consumed() const { return last_consumed_; }

 private:
  bool read_more();
  void withhold_beyond(size_t shown, size_t most_lines);

  std::unique_ptr<ByteStream> stream_;
  std::string name_;
  uint64_t offset_;
  uint64_t searched_ = 0;
  char last_consumed_ = '\n';
  /// It never grows past its capacity, so what is in it stays in place.
  std::shared_ptr<Buffer<char>> buffer_ = std::make_shared<Buffer<char>>();
  size_t begin_ = 0;
  /// The bytes at its end that are not yet part of `text`.
  size_t withheld_ = 0;
  bool at_file_start_;
  bool expects_mark_;
  bool ended_ = false;
};

}  // namespace storm
