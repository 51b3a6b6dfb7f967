#pragma once

#include <memory>
#include <string_view>

#include "engine/data/buffer.h"
#include "engine/data/text_store.h"
#include "operators/readers/byte_stream.h"

namespace storm {

/// Reads a stream into shared buffers, so that rows can refer to its text instead of copying it.
class ChunkReader {
 public:
  /// A byte order mark is dropped if the stream begins `at_file_start`.
  ChunkReader(std::unique_ptr<ByteStream> stream, bool at_file_start)
      : stream_(std::move(stream)), expects_mark_(at_file_start) {}

  /// Waits for more bytes behind `text`, or for the end.
  Work fill();
  bool ended() const { return ended_; }

  /// What has been read and not yet consumed. It moves with every `fill`.
  std::string_view text() const { return {buffer_->data() + begin_, buffer_->size() - begin_}; }
  /// Removes the first bytes of `text`, and makes `store` keep them alive.
  void consume(size_t bytes, TextStore& store);

 private:
  bool try_fill();

  std::unique_ptr<ByteStream> stream_;
  /// It never grows past its capacity, so what is in it stays in place.
  std::shared_ptr<Buffer<char>> buffer_ = std::make_shared<Buffer<char>>();
  size_t begin_ = 0;
  bool expects_mark_;
  bool ended_ = false;
};

}  // namespace storm
