#include "engine/cluster/worker.h"

#include <nlohmann/json.hpp>

#include "engine/base/file_descriptor.h"

namespace storm::cluster {

Start Start::read(std::string_view json) {
  const auto start = nlohmann::json::parse(json);
  return {start.at("task"),   start.at("awaited"),    start.at("submission"),
          start.at("worker"), start.at("neighbours"), start.at("scratch")};
}

void Worker::emit(size_t storm_task, size_t stream, std::string_view head, std::string_view rest) {
  constexpr size_t kMostCopiedBytes = 16 * kKiB;
  if (storm_task == storm_task_) {
    own_tuples_.emplace_back(head) += rest;
    return;
  }
  frames_ += FrameHeader{FrameKind::Emit, head.size() + rest.size(), static_cast<uint32_t>(storm_task),
                         static_cast<uint32_t>(stream)}
                 .bytes();
  frames_ += head;
  if (rest.size() <= kMostCopiedBytes) {
    frames_ += rest;
  } else {
    is_gone_ = !flush() || !write_all(fd_, rest);
  }
}

void Worker::send(FrameKind kind, std::string_view body) {
  frames_ += FrameHeader{kind, body.size()}.bytes();
  frames_ += body;
}

bool Worker::flush() {
  is_gone_ = is_gone_ || !write_all(fd_, frames_);
  frames_.clear();
  return !is_gone_;
}

}  // namespace storm::cluster
