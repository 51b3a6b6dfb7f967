#pragma once

#include <array>
#include <boost/container/small_vector.hpp>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "operators/kit/ranking/rank_order.h"

namespace storm {

/// A packed row with its RankOrder::prefix_of. Most fit inside it, which spares an allocation and a cache
/// miss.
class RankedRow {
 public:
  RankedRow(uint64_t prefix, std::string_view packed) { assign(prefix, packed); }

  void assign(uint64_t prefix, std::string_view packed) {
    prefix_ = prefix;
    long_ = packed.size() > short_.size() ? std::make_unique<std::string>(packed) : nullptr;
    size_ = static_cast<uint8_t>(long_ ? 0 : packed.copy(short_.data(), short_.size()));
  }
  uint64_t prefix() const { return prefix_; }
  std::string_view packed() const { return long_ ? *long_ : std::string_view(short_.data(), size_); }
  size_t extra_bytes() const { return long_ ? 2 * sizeof(std::string) + long_->size() : 0; }

 private:
  uint64_t prefix_ = 0;
  std::unique_ptr<std::string> long_;
  uint8_t size_ = 0;
  std::array<char, 55> short_{};
};

/// The first rows of an order, and perhaps those that tie with the last of them.
// NOLINTNEXTLINE(bugprone-exception-escape): moving a small_vector never allocates.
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
  size_t extra_bytes() const {
    return bytes_ + (rows_.capacity() > 1 ? rows_.capacity() * sizeof(RankedRow) : 0);
  }

 private:
  void keep(RankedRow row);

  /// The top is a heap with its last row in front, and the ties follow it.
  boost::container::small_vector<RankedRow, 1> rows_;
  size_t bytes_ = 0;
};

}  // namespace storm
