#include "operators/readers/chunk_reader.h"

#include "engine/data/text.h"

namespace storm {
namespace {

constexpr size_t kChunkBytes = 256 * kKiB;

}  // namespace

Work ChunkReader::fill() {
  while (!try_fill()) co_await Pause::until_readable(stream_->fd());
}

bool ChunkReader::try_fill() {
  if (buffer_->capacity() - buffer_->size() < kChunkBytes / 4) {
    const std::string_view rest = text();
    auto fresh = std::make_shared<Buffer<char>>();
    fresh->reserve(kChunkBytes + 2 * rest.size());
    fresh->resize(rest.size());
    std::ranges::copy(rest, fresh->data());
    buffer_ = std::move(fresh);
    begin_ = 0;
  }
  const size_t size = buffer_->size();
  buffer_->resize(buffer_->capacity());
  const std::optional<size_t> count = stream_->read(std::span(*buffer_).subspan(size));
  buffer_->resize(size + count.value_or(0));
  if (!count) return false;
  ended_ = *count == 0;
  if (expects_mark_) {
    // A pipe may deliver the mark in pieces.
    if (!ended_ && text().size() < kByteOrderMark.size() && kByteOrderMark.starts_with(text())) return false;
    if (text().starts_with(kByteOrderMark)) begin_ += kByteOrderMark.size();
    expects_mark_ = false;
  }
  return true;
}

void ChunkReader::consume(size_t bytes, TextStore& store) {
  store.share(buffer_, bytes);
  begin_ += bytes;
}

}  // namespace storm
