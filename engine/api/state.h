#pragma once

#include <memory>
#include <span>
#include <vector>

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

/// Gives it back. Its bytes go once the task is restored; a blob lasts while it is held, and may be put
/// again.
class StateReader : public ByteReader {
 public:
  explicit StateReader(std::string_view bytes, std::span<const std::shared_ptr<const Blob>> blobs = {},
                       uint64_t version = kStateVersion)
      : ByteReader(bytes), blobs_(blobs), version_(version) {}

  /// Of the checkpoint.
  uint64_t version() const { return version_; }

  std::shared_ptr<const Blob> blob() {
    require(next_blob_ < blobs_.size());
    return blobs_[next_blob_++];
  }

 private:
  std::span<const std::shared_ptr<const Blob>> blobs_;
  uint64_t version_;
  size_t next_blob_ = 0;
};

}  // namespace storm
