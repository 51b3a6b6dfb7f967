#include "operators/kit/files/follow/trail.h"

#include <algorithm>

namespace storm {

Trail Trail::of(const OpenFile& file) {
  const size_t sample = std::min<uint64_t>(file.size, kSampleBytes);
  Trail trail;
  trail.size_ = file.size;
  trail.head_ = file.read(0, sample);
  trail.tail_ = file.read(file.size - sample, sample);
  return trail;
}

Trail::Fit Trail::fit(const OpenFile& file) const {
  const std::string head = file.read(0, head_.size());
  const std::string tail = file.read(size_ - tail_.size(), tail_.size());
  if (head == head_ && tail == tail_) return Fit::Whole;
  return !head.empty() && head_.starts_with(head) && tail_.starts_with(tail) ? Fit::Start : Fit::None;
}

void Trail::extend(uint64_t offset, std::string_view bytes) {
  if (offset > size_ || offset + bytes.size() <= size_) return;
  bytes.remove_prefix(size_ - offset);
  size_ += bytes.size();
  head_ += bytes.substr(0, kSampleBytes - head_.size());
  tail_ += bytes.substr(bytes.size() - std::min(bytes.size(), kSampleBytes));
  tail_.erase(0, tail_.size() - std::min(tail_.size(), kSampleBytes));
}

void Trail::save(ByteWriter& state) const {
  state.put_count(size_);
  state.put_bytes(head_);
  state.put_bytes(tail_);
}

Trail Trail::restore(ByteReader& state) {
  Trail trail;
  trail.size_ = state.index(INT64_MAX);
  trail.head_ = state.bytes();
  trail.tail_ = state.bytes();
  ByteReader::require(std::max(trail.head_.size(), trail.tail_.size()) <=
                      std::min<uint64_t>(trail.size_, kSampleBytes));
  return trail;
}

}  // namespace storm
