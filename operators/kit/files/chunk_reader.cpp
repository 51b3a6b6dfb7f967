#include "operators/kit/files/chunk_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/errors.h"
#include "engine/base/text.h"

namespace storm {
namespace {

constexpr size_t kChunkBytes = 256 * kKiB;

/// UTF-16 and UTF-32 often pass for UTF-8 that is full of NULs: half of all bytes if the text is English, and
/// in any language one beside each line feed.
void refuse_wide_text(std::string_view text, const std::string& name) {
  text = text.substr(0, 4 * kKiB);
  const auto nuls = static_cast<size_t>(std::ranges::count(text, '\0'));
  // A log that was truncated under its writer begins with a hole.
  if (nuls < 2 || text.find_first_not_of('\0') >= 4) return;
  size_t wide_feeds = 0;
  for (size_t i = 1; i < text.size(); ++i) {
    const bool before_nul = i + 1 < text.size() && text[i + 1] == '\0';
    if (text[i] == '\n' && (i % 2 == 0 ? before_nul : text[i - 1] == '\0')) ++wide_feeds;
  }
  if (5 * nuls < 2 * text.size() && 2 * wide_feeds <= static_cast<size_t>(std::ranges::count(text, '\n')))
    return;
  const int bits = 5 * nuls > 3 * text.size() ? 32 : 16;
  const bool marked = text.starts_with("\xFF\xFE") || text.find("\xFE\xFF") <= 2;
  const size_t feed = text.find('\n');
  const bool big_endian = feed == std::string_view::npos ? text.front() == '\0' : feed % 2 == 1;
  const std::string_view order = big_endian ? "be" : "le";
  throw RunError(
      fmt::format("{0}:1: the text is not UTF-8 but looks like UTF-{1}; name the file's encoding with "
                  "--encoding utf-{1}{2}",
                  name, bits, marked ? "" : order));
}

}  // namespace

Coroutine ChunkReader::fill(size_t most_lines) {
  while (!try_fill(most_lines)) co_await Pause::until_readable(stream_->fd());
}

bool ChunkReader::try_fill(size_t most_lines) {
  const size_t shown = text().size();
  if (std::exchange(withheld_, 0) == 0 && !read_more()) return false;
  withhold_beyond(shown, most_lines);
  return true;
}

void ChunkReader::withhold_beyond(size_t shown, size_t most_lines) {
  const std::string_view all = text();
  // Few lines are shorter, so it is not worth counting them.
  constexpr size_t kShortLineBytes = 4;
  if (ended_ || all.size() / kShortLineBytes <= most_lines) return;
  // Text that is left over is a record of many lines, which is searched anew each time, so that doubles.
  size_t end = 2 * shown;
  const char line_end = all.find('\n', end) == std::string_view::npos ? '\r' : '\n';
  for (size_t lines = 0; lines < most_lines; ++lines) {
    end = all.find(line_end, end);
    if (end++ == std::string_view::npos) return;
  }
  withheld_ = all.size() - end;
}

bool ChunkReader::read_more() {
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
    if (text().starts_with(kByteOrderMark)) {
      begin_ += kByteOrderMark.size();
      offset_ += kByteOrderMark.size();
    }
    refuse_wide_text(text(), name_);
    expects_mark_ = false;
  }
  return true;
}

void ChunkReader::consume(size_t bytes, TextStore& store) {
  store.share(buffer_, bytes);
  drop(bytes);
}

void ChunkReader::drop(size_t bytes) {
  if (bytes == 0) return;
  at_file_start_ = false;
  last_consumed_ = text()[bytes - 1];
  begin_ += bytes;
  offset_ += bytes;
}

void ChunkReader::skip_to(uint64_t offset) {
  const uint64_t read = bytes_read();
  if (offset > read) stream_->skip(offset - read);
  begin_ += std::min(offset, read) - offset_;
  // What is left has yet to be shown by a `fill`.
  withheld_ = buffer_->size() - begin_;
  offset_ = searched_ = offset;
}

}  // namespace storm
