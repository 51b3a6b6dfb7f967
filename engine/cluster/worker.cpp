#include "engine/cluster/worker.h"

#include "engine/base/file_descriptor.h"

namespace storm::cluster {

Start Start::read(std::string_view body) {
  ByteReader in(body);
  Start start{in.count(), in.flag(), in.flag(), std::chrono::milliseconds(in.count()),
              std::string(in.bytes())};
  while (!in.empty()) start.neighbours.push_back(in.count());
  return start;
}

void Worker::emit(size_t storm_task, std::string_view stream, const Ties& ties, std::string_view payload) {
  ByteWriter body;
  body.put_count(storm_task);
  body.put_bytes(stream);
  body.put_count(ties.message);
  body.put_count(ties.anchors.size());
  for (const uint64_t anchor : ties.anchors) body.put_count(anchor);
  body.put_bytes(payload);
  append_frame(frames_, FrameKind::Emit, body.bytes());
}

void Worker::send_number(FrameKind kind, uint64_t number) {
  ByteWriter body;
  body.put_count(number);
  append_frame(frames_, kind, body.bytes());
}

bool Worker::flush() {
  const bool written = write_all(fd_, frames_);
  frames_.clear();
  return written;
}

}  // namespace storm::cluster
