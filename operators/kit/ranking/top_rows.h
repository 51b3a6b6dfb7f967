#pragma once

#include <boost/container/small_vector.hpp>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>

#include "operators/kit/ranking/rank_order.h"

namespace storm {

/// A packed row with its RankOrder::prefix_of, in 16 bytes and one allocation.
class RankedRow {
 public:
  RankedRow(uint64_t prefix, std::string_view packed) { assign(prefix, packed); }

  void assign(uint64_t prefix, std::string_view packed);
  uint64_t prefix() const { return prefix_; }
  std::string_view packed() const {
    size_t size = 0;
    std::memcpy(&size, bytes_.get(), sizeof size);
    return {bytes_.get() + sizeof size, size};
  }
  void prefetch() const { __builtin_prefetch(bytes_.get()); }

 private:
  struct Free {
    void operator()(char* bytes) const { ::operator delete(bytes); }
  };

  uint64_t prefix_ = 0;
  /// Its size, and then the row.
  std::unique_ptr<char, Free> bytes_;
};

/// The first rows of an order, and perhaps those that tie with the last of them.
class TopRows {
 public:
  struct Limit {
    size_t top;
    bool keeps_ties;
  };

  /// Whether a row with this prefix may be kept, so that it need only be packed if so.
  bool admits(uint64_t prefix, Limit limit) const {
    return rows_.size() < limit.top || prefix <= rows_.front().prefix();
  }
  void add(uint64_t prefix, std::string_view packed, RankOrder& order, Limit limit);

  /// In no order.
  std::span<const RankedRow> rows() const { return {rows_.data(), rows_.size()}; }
  /// Replaces what `sorted` has.
  void sort_into(std::vector<const RankedRow*>& sorted, RankOrder& order) const;
  size_t extra_bytes() const { return bytes_; }

 private:
  void keep(RankedRow row);

  /// The top is a heap with its last row in front, and the ties follow it.
  boost::container::small_vector<RankedRow, 1> rows_;
  size_t bytes_ = 0;
};

}  // namespace storm
