#include "engine/cluster/frames.h"

#include <arpa/inet.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <utility>

#include "engine/base/units.h"

namespace storm::cluster {
namespace {

/// The length of the body, the kind, the number and the stream.
using Words = std::array<uint32_t, 4>;

constexpr size_t kReadBytes = 256 * kKiB;

}  // namespace

std::string FrameHeader::bytes() const {
  const Words words = {htonl(static_cast<uint32_t>(body_size)), htonl(static_cast<uint32_t>(kind)),
                       htonl(number), htonl(stream)};
  return {reinterpret_cast<const char*>(words.data()), sizeof words};
}

bool FrameReader::fill() {
  if (begin_ > 0) std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= std::exchange(begin_, 0);
  if (buffer_.size() < end_ + kReadBytes) buffer_.resize(2 * end_ + kReadBytes);
  const ssize_t count = read(fd_, buffer_.data() + end_, buffer_.size() - end_);
  if (count < 0) return errno == EINTR;
  end_ += static_cast<size_t>(count);
  return count > 0;
}

std::optional<Frame> FrameReader::next() {
  const std::string_view rest(buffer_.data() + begin_, end_ - begin_);
  Words words{};
  if (rest.size() < sizeof words) return std::nullopt;
  std::memcpy(words.data(), rest.data(), sizeof words);
  const uint32_t length = ntohl(words[0]);
  const uint32_t kind = ntohl(words[1]);
  ByteReader::require(kind <= static_cast<uint32_t>(FrameKind::Reply));
  if (rest.size() - sizeof words < length) return std::nullopt;
  begin_ += sizeof words + length;
  return Frame{static_cast<FrameKind>(kind), rest.substr(sizeof words, length)};
}

}  // namespace storm::cluster
