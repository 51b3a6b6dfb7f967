#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "engine/api/rows.h"
#include "operators/kit/state/key_states.h"

namespace storm {

/// The rows of one side that a key keeps, oldest first.
class KeptRows {
 public:
  struct Row {
    int64_t time;
    bool matched;
    std::string packed;
  };

  static std::string pack_row(const Rows& rows, size_t row);
  /// Their long text refers to the row.
  static void unpack_row(const Row& row, std::span<Value> values);

  std::span<Row> all() { return std::span(rows_).subspan(first_); }
  std::span<const Row> all() const { return std::span(rows_).subspan(first_); }
  void add(Row row);
  void drop_first();
  size_t extra_bytes() const { return bytes_; }

 private:
  std::vector<Row> rows_;
  size_t first_ = 0;
  size_t bytes_ = 0;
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

  std::span<const KeptRows::Row> rows_of(uint32_t id, size_t side) const;
  template <typename Change>
  void change_side(uint32_t id, size_t side, Change apply) {
    change(id, [&](KeptSides& kept) {
      kept.sides.resize(widths_.size());
      apply(kept.sides[side]);
    });
  }

  void save(uint32_t id, std::string& out) const override;
  void load(uint32_t id, std::string_view saved) override;

 private:
  std::vector<size_t> widths_;
};

}  // namespace storm
