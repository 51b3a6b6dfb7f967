#pragma once

#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "engine/api/rows.h"
#include "operators/kit/join/join_plan.h"
#include "operators/kit/state/keyed_store.h"

namespace storm {

/// The rows of one side that a key keeps, oldest first.
class KeptRows {
 public:
  struct Row {
    int64_t time;
    bool matched;
    std::string_view packed;
  };

  /// Some of them, valid until they change.
  class Range {
   public:
    explicit Range(std::string_view bytes = {}) : bytes_(bytes) {}

    bool empty() const { return bytes_.empty(); }
    Row front() const {
      Header header{};
      std::memcpy(&header, bytes_.begin(), sizeof header);
      return {header.time, header.matched, {bytes_.begin() + sizeof header, header.size}};
    }
    void pop_front() { bytes_.remove_prefix(sizeof(Header) + front().packed.size()); }

   private:
    std::string_view bytes_;
  };

  /// Valid until the next call on this thread.
  static std::string_view pack_row(const Rows& rows, size_t row);
  /// Their long text refers to the row.
  static void unpack_row(const Row& row, std::span<Value> values);

  Range all() const { return Range(std::string_view(bytes_).substr(first_)); }
  void add(const Row& row);
  void drop_first();
  void mark_matched_until(int64_t time);
  size_t extra_bytes() const { return bytes_.size() - first_; }

 private:
  struct Header {
    int64_t time;
    bool matched : 1;
    uint64_t size : 63;
  };

  /// Each row behind its header, from `first_` on.
  std::string bytes_;
  size_t first_ = 0;
};

struct KeptSides {
  /// Empty until it has had a row.
  std::vector<KeptRows> sides;

  size_t extra_bytes() const;
};

/// The rows of a join's sides, by key.
class RowsByKey final : public StateVector<KeptSides> {
 public:
  /// With the number of fields of each side.
  explicit RowsByKey(std::vector<size_t> widths) : widths_(std::move(widths)) {}

  KeptRows::Range rows_of(uint32_t id, size_t side) const {
    const std::vector<KeptRows>& sides = (*this)[id].sides;
    return sides.empty() ? KeptRows::Range() : sides[side].all();
  }
  template <typename Change>
  void change_side(uint32_t id, size_t side, Change apply) {
    change(id, [&](KeptSides& kept) {
      kept.sides.resize(widths_.size());
      apply(kept.sides[side]);
    });
  }

  void save(uint32_t id, std::string& out) const override;
  void load(uint32_t id, std::string_view saved) override;

  /// That of a store of them. Keys are encoded, so a row tells whose they are.
  static KeyedStore::Layout layout(const JoinPlan& join, std::function<bool(const Value&)> is_key);

 private:
  std::vector<size_t> widths_;
};

}  // namespace storm
