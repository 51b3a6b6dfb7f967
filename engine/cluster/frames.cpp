#include "engine/cluster/frames.h"

#include <arpa/inet.h>
#include <unistd.h>

#include <cstring>
#include <utility>

#include "engine/base/units.h"

namespace storm::cluster {
namespace {

constexpr size_t kHeaderBytes = sizeof(uint32_t) + 1;
constexpr size_t kReadBytes = 256 * kKiB;

}  // namespace

void append_frame(std::string& out, FrameKind kind, std::string_view body) {
  const uint32_t length = htonl(static_cast<uint32_t>(body.size()));
  out.append(reinterpret_cast<const char*>(&length), sizeof length);
  out += static_cast<char>(kind);
  out += body;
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
  if (rest.size() < kHeaderBytes) return std::nullopt;
  uint32_t length = 0;
  std::memcpy(&length, rest.data(), sizeof length);
  length = ntohl(length);
  const auto kind = static_cast<FrameKind>(rest[sizeof length]);
  ByteReader::require(kind <= FrameKind::Failure);
  if (rest.size() - kHeaderBytes < length) return std::nullopt;
  begin_ += kHeaderBytes + length;
  return Frame{kind, rest.substr(kHeaderBytes, length)};
}

}  // namespace storm::cluster
