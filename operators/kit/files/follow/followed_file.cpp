#include "operators/kit/files/follow/followed_file.h"

#include <unistd.h>

#include <algorithm>
#include <memory>

#include "engine/base/errors.h"
#include "operators/kit/files/converters.h"

namespace storm {

Bookmark Bookmark::at_start(const OpenFile& file, std::string home) {
  return {.home = std::move(home), .found_at = file.modified};
}

void Bookmark::save(ByteWriter& state) const {
  state.put_bytes(home);
  state.put_flag(rotated);
  state.put_count(inode);
  state.put_int(found_at.count());
  trail.save(state);
  state.put_count(bytes);
  state.put_count(lines);
}

Bookmark Bookmark::restore(ByteReader& state) {
  return {.home = std::string(state.bytes()),
          .rotated = state.flag(),
          .inode = state.count(),
          .found_at = Duration(state.integer()),
          .trail = Trail::restore(state),
          .bytes = state.index(INT64_MAX),
          .lines = state.count()};
}

class FollowedFile::Bytes final : public ByteStream {
 public:
  explicit Bytes(FollowedFile& owner) : owner_(owner) {}

  std::optional<size_t> read(std::span<char> room) override { return owner_.read(room); }
  int fd() const override { return owner_.file_.descriptor.get(); }

 private:
  FollowedFile& owner_;
};

FollowedFile::FollowedFile(OpenFile file, Bookmark mark, const std::string& encoding, Instant now)
    : file_(std::move(file)),
      mark_(std::move(mark)),
      offset_(is_utf8_name(encoding) ? mark_.bytes : 0),
      chunks_(decode(std::make_unique<Bytes>(*this), encoding), file_.path, offset_ == 0, offset_),
      active_at_(now) {
  mark_.inode = file_.id.inode;
  note_start();
}

/// So that it can be recognised even if it has to wait for its turn.
void FollowedFile::note_start() {
  if (mark_.trail.size() == 0) mark_.trail.extend(0, file_.read(0, Trail::kSampleBytes));
  was_empty_ = mark_.trail.size() == 0;
}

bool FollowedFile::refresh(Instant now) {
  const bool written = file_.refresh();
  if (written) {
    drained_ = false;
    truncated_ = truncated_ || mark_.trail.fit(file_) != Trail::Fit::Whole;
    note_start();
  }
  if (!drained_) active_at_ = now;
  return written;
}

bool FollowedFile::is_staged() const {
  if (!mark_.rotated && !mark_.home.ends_with(kStagingSuffix)) return false;
  return file_.present_path().value_or("").ends_with(kStagingSuffix);
}

void FollowedFile::move_to(OpenFile copy) {
  file_ = std::move(copy);
  // What was written between the copying and the truncation may have been read, but is not in the copy.
  if (mark_.trail.fit(file_) != Trail::Fit::Whole) mark_.trail = Trail::of(file_);
  mark_.inode = file_.id.inode;
  truncated_ = drained_ = false;
}

void FollowedFile::rename(const std::string& path, bool at_home) {
  file_.path = path;
  mark_.rotated = !at_home;
}

std::optional<size_t> FollowedFile::read(std::span<char> room) {
  if (ended_) return 0;
  const ssize_t result = pread(file_.descriptor.get(), room.data(), room.size(), static_cast<off_t>(offset_));
  if (result < 0) cannot_read(file_.path, system_message());
  // Only a look after the reading shows that no truncation came before it.
  truncated_ = truncated_ || mark_.trail.fit(file_) != Trail::Fit::Whole;
  if (truncated_ || result == 0) return std::nullopt;
  const auto count = static_cast<size_t>(result);
  mark_.trail.extend(offset_, {room.data(), count});
  offset_ += count;
  return count;
}

bool FollowedFile::fill(size_t most_lines) {
  drained_ = drained_ || !chunks_.try_fill(most_lines);
  if (!drained_) drop_stale_text();
  return !drained_;
}

void FollowedFile::end() {
  ended_ = true;
  while (!chunks_.ended()) chunks_.try_fill();
  drop_stale_text();
}

void FollowedFile::drop_stale_text() {
  if (chunks_.offset() < mark_.bytes)
    chunks_.drop(std::min<uint64_t>(chunks_.text().size(), mark_.bytes - chunks_.offset()));
  // A writer that does not append goes on at its old offset after a truncation, behind a hole of zeros.
  if (mark_.lines == 0) chunks_.drop(std::min(chunks_.text().size(), chunks_.text().find_first_not_of('\0')));
}

void FollowedFile::note_emitted(uint64_t lines) {
  mark_.bytes = std::max(mark_.bytes, chunks_.offset());
  mark_.lines += lines;
}

}  // namespace storm
