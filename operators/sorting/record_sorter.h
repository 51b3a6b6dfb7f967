#pragma once

#include <optional>
#include <string_view>

#include "engine/data/buffer.h"
#include "engine/data/text_store.h"
#include "operators/sorting/top_records.h"

namespace storm {

/// Sorts records by their keys, compared as bytes (see append_sort_key): add them, sort, then take them.
class RecordSorter {
 public:
  struct Record {
    std::string_view key;
    std::string_view payload;
  };

  /// With a limit, only that many are given back, and only those are held.
  explicit RecordSorter(std::optional<size_t> limit);

  bool admits(std::string_view key) const { return !top_ || top_->admits(key); }
  void add(std::string_view key, std::string_view payload);
  void sort();
  /// Valid until the next call.
  std::optional<Record> next();

 private:
  struct Entry {
    /// The first bytes of the key, which decide most comparisons without a look at the rest.
    uint64_t prefix;
    const char* bytes;
    uint32_t key_size;
    uint32_t payload_size;

    std::string_view key() const { return {bytes, key_size}; }
  };

  void append(std::string_view key, std::string_view payload);

  std::optional<TopRecords> top_;
  TextStore bytes_;
  Buffer<Entry> entries_;
  size_t taken_ = 0;
};

}  // namespace storm
