#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace storm {

/// Keeps the records with the smallest keys, compared as bytes (see append_sort_key).
class TopRecords {
 public:
  /// A key and its payload.
  using Record = std::pair<std::string, std::string>;

  explicit TopRecords(size_t limit) : limit_(limit) {}

  /// Whether a key that begins like this may be kept, so that the rest need only be made if so.
  bool admits(std::string_view key) const {
    return heap_.size() < limit_ || (limit_ > 0 && key < heap_.front().first);
  }
  void add(std::string_view key, std::string_view payload);

  /// In no order.
  const std::vector<Record>& records() const { return heap_; }
  /// The records in order, leaving none.
  std::vector<Record> take_sorted();

 private:
  size_t limit_;
  /// The largest key is at the front.
  std::vector<Record> heap_;
};

}  // namespace storm
