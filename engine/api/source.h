#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "engine/data/batch.h"

namespace storm {

/// Numbers the records of one spout task, and can say later where each of them was.
class Source {
 public:
  /// A file, or a stretch of one.
  struct Part {
    std::string name;
    /// The lines of the file before this part, if any. Only a message needs them, so they are counted then.
    std::function<uint64_t()> lines_before;
    /// The task has further parts to read after this one.
    bool more_follow = false;
  };

  /// Until a part begins, records are rows of the spout `id`.
  Source(uint16_t index, std::string id) : index_(index), id_(std::move(id)) {}

  /// The records that follow are the lines of this part.
  void begin(Part part);

  /// The origin of the first of the next `count` records.
  Origin take(uint64_t count = 1) {
    taken_ += count;
    return {index_, taken_ - count + 1, !more_follow_};
  }
  uint64_t taken() const { return taken_; }

  /// `file:line`. Any thread may ask.
  std::string place(uint64_t position) const;

 private:
  uint16_t index_;
  std::string id_;
  uint64_t taken_ = 0;
  bool more_follow_ = false;
  mutable std::mutex mutex_;
  /// Each with the number of records before it.
  std::vector<std::pair<uint64_t, Part>> parts_;
};

}  // namespace storm
