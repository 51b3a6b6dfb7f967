#pragma once

#include "engine/api/state.h"
#include "operators/kit/sort/record_list.h"

namespace storm {

/// A list that checkpoints save while it grows. What it has spilled goes into a number of blobs that is
/// logarithmic in its size, and the rest is written anew each time, so it should spill from the start.
class Journal {
 public:
  explicit Journal(SpillStore& store) : records_(std::make_shared<RecordList>(store)) {}

  /// To add to and to read. Only the journal may clear it.
  RecordList& records() { return *records_; }
  const RecordList& records() const { return *records_; }
  /// Makes it as new, but keeps the memory of one that did not spill.
  void clear();

  /// As saved_records.
  void save(StateWriter& state);

 private:
  struct Part {
    size_t first_block;
    std::shared_ptr<const Blob> blob;
  };

  std::shared_ptr<RecordList> records_;
  /// Each has more than twice the blocks of the next.
  std::vector<Part> parts_;
  size_t saved_blocks_ = 0;
};

}  // namespace storm
