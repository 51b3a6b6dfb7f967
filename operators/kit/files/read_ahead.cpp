#include "operators/kit/files/read_ahead.h"

#include <unistd.h>

#include <algorithm>

namespace storm {

ReadAhead::Block ReadAhead::read_block(int fd, uint64_t offset, size_t overlap, bool begins_record,
                                       const BlockParser& parse, Emitter rows) {
  // The byte before it tells whether it begins with a line.
  const uint64_t start = offset - 1;
  const auto buffer = std::make_shared<Buffer<char>>();
  buffer->resize(kBlockBytes + overlap);
  const ssize_t count = pread(fd, buffer->data(), buffer->size(), static_cast<off_t>(start));
  const std::string_view text(buffer->data(), static_cast<size_t>(std::max<ssize_t>(count, 0)));
  const size_t first = text.find('\n') + 1;
  const size_t last = text.find('\n', kBlockBytes) + 1;
  std::optional<ParsedBlock> parsed =
      first < last ? parse({text.substr(first), last - first, begins_record}, rows) : std::nullopt;
  if (parsed) {
    rows.text().share(buffer, kBlockBytes);
    parsed->begin += start + first;
    parsed->end += start + first;
  }
  return {std::move(parsed), std::move(rows)};
}

std::optional<uint64_t> ReadAhead::emit_block(uint64_t offset, const BlockParser& parse, Source& source,
                                              Emitter& stream) {
  constexpr size_t kMostPenalty = 64;
  if (turns_off_ > 0) {
    --turns_off_;
    return std::nullopt;
  }
  if (blocks_.empty()) next_offset_ = offset;
  for (; !blocks_.is_full() && next_offset_ + kBlockBytes + overlap_ < end_; next_offset_ += kBlockBytes) {
    blocks_.add([fd = fd_, at = next_offset_, overlap = overlap_, is_first = blocks_.empty(), parse,
                 rows = stream.sibling()]() mutable {
      return read_block(fd, at, overlap, is_first, parse, std::move(rows));
    });
  }
  if (blocks_.empty()) return std::nullopt;
  auto [parsed, rows] = blocks_.take();
  if (!parsed || parsed->begin != offset || (parsed->fits_earlier && !parsed->fits_earlier())) {
    blocks_.clear();
    overlap_ = std::min(2 * overlap_, kBlockBytes / 4);
    turns_off_ = std::exchange(penalty_, std::min(2 * penalty_ + 1, kMostPenalty));
    return std::nullopt;
  }
  penalty_ -= std::min<size_t>(penalty_, 1);
  stream.append(rows, source.take(parsed->lines));
  return parsed->end;
}

}  // namespace storm
