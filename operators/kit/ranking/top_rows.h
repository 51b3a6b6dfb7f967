#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace storm {

/// The first rows by some sort keys, and perhaps those that tie with the last of them.
class TopRows {
 public:
  struct Limit {
    size_t top;
    bool keeps_ties;
  };

  /// Whether a row with this rank may be kept, so that the rest need only be made if so.
  bool admits(std::string_view rank, Limit limit) const {
    return entries_.size() < limit.top || rank <= entries_.front();
  }
  /// Rows tie if their `rank` does, and then go by `rest`.
  void add(std::string_view rank, std::string_view rest, std::string_view row, Limit limit);

  /// In no order, and in theirs.
  std::vector<std::string_view> rows() const;
  std::vector<std::string_view> sorted_rows() const;
  size_t extra_bytes() const { return bytes_; }

 private:
  void keep(std::string entry);

  /// Each has the three parts, and then the sizes of the first and the last. The top is a heap with its last
  /// row in front, and the ties follow it.
  std::vector<std::string> entries_;
  size_t bytes_ = 0;
};

}  // namespace storm
