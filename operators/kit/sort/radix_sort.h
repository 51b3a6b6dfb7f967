#pragma once

#include <span>

#include "engine/tuple/value.h"
#include "operators/kit/sort/record_list.h"

namespace storm {

/// Puts records that lie one behind the other in the order of their keys, and equal ones in the order in
/// which they lie. It keeps its working memory from one call to the next.
class RadixSort {
 public:
  struct Entry {
    uint64_t prefix;
    /// A Record, or a Value with the key.
    const char* place;
  };

  /// Of working memory.
  static constexpr size_t kBytesPerRecord = 2 * sizeof(Entry);

  /// Adds the `count` records to `sorted`. True if a key is longer than its prefix.
  bool sort(const PaddedBytes& records, size_t count, RecordList& sorted);
  /// The positions of some texts in their order. None may be another with zeros behind it.
  Buffer<uint32_t> order_of(std::span<const Value> texts);

 private:
  void sort_by_prefix(std::span<Entry> entries);
  template <typename Keys>
  void settle_ties(std::span<Entry> entries, size_t depth);

  Buffer<Entry> entries_;
  Buffer<Entry> scratch_;
};

}  // namespace storm
