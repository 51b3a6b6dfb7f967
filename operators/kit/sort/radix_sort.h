#pragma once

#include <span>

#include "operators/kit/sort/record_list.h"

namespace storm {

/// Puts records that lie one behind the other in the order of their keys, and equal ones in the order in
/// which they lie. It keeps its working memory from one call to the next.
class RadixSort {
 public:
  struct Entry {
    uint64_t prefix;
    const char* record;
  };

  /// Of working memory.
  static constexpr size_t kBytesPerRecord = 2 * sizeof(Entry);

  /// Adds the `count` records to `sorted`. True if a key is longer than its prefix.
  bool sort(const PaddedBytes& records, size_t count, RecordList& sorted);

 private:
  void sort_by_prefix(std::span<Entry> entries);
  void settle_ties(std::span<Entry> entries, size_t depth);

  Buffer<Entry> entries_;
  Buffer<Entry> scratch_;
};

}  // namespace storm
