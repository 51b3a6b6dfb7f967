#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/api/heir.h"
#include "engine/tuple/bytes.h"

namespace storm {

/// Many bytes that never change, such as a spilled run. A checkpoint copies a blob on a thread of its own
/// while the run goes on, and only once: later ones that are given the same object refer to that copy.
class Blob {
 public:
  virtual ~Blob() = default;

  virtual uint64_t size() const = 0;
  /// Fills `out` from a range within its size. Any thread may call it, and a failure is a RunError.
  virtual void read(uint64_t offset, std::span<char> out) const = 0;
};

using Blobs = std::vector<std::shared_ptr<const Blob>>;

/// Of the checkpoints that this release writes.
constexpr uint64_t kStateVersion = 2;

/// Takes a task's state. What an operator writes is part of the checkpoint format, which later releases read.
class StateWriter : public ByteWriter {
 public:
  void put_blob(std::shared_ptr<const Blob> blob) { blobs_.push_back(std::move(blob)); }
  const Blobs& blobs() const { return blobs_; }

 private:
  Blobs blobs_;
};

/// Whose state a task is given.
struct SavedBy {
  uint64_t version = kStateVersion;
  /// The task that saved it, and how many its component had.
  size_t task = 0;
  size_t tasks = 1;
  /// Set if the task is given the state of each of those in turn, and takes its keys: see Rescales.
  Heir* heir = nullptr;
  /// The run's sources have other numbers than they had, since a spout is new or has other tasks.
  bool has_other_sources = false;
};

/// Gives it back. Its bytes go once the task is restored; a blob lasts while it is held, and may be put
/// again.
class StateReader : public ByteReader {
 public:
  explicit StateReader(std::string_view bytes, std::span<const std::shared_ptr<const Blob>> blobs = {},
                       const SavedBy& saved_by = {})
      : ByteReader(bytes), blobs_(blobs), saved_by_(saved_by) {}

  const SavedBy& saved_by() const { return saved_by_; }
  /// Of the checkpoint.
  uint64_t version() const { return saved_by_.version; }
  /// Null if all of it is the task's.
  Heir* heir() const { return saved_by_.heir; }
  bool has_row(size_t input, std::span<const Value> row) const {
    return heir() == nullptr || heir()->takes_row(input, row);
  }

  std::shared_ptr<const Blob> blob() {
    require(next_blob_ < blobs_.size());
    return blobs_[next_blob_++];
  }

 private:
  std::span<const std::shared_ptr<const Blob>> blobs_;
  SavedBy saved_by_;
  size_t next_blob_ = 0;
};

}  // namespace storm
