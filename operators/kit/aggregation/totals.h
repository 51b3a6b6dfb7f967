#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/tuple/bytes.h"
#include "operators/kit/aggregation/aggregators.h"
#include "operators/kit/state/key_columns.h"
#include "operators/kit/state/key_table.h"

namespace storm {

/// Keys, each with the state of some computations: all that an aggregation knows of one pane or window.
class Totals {
 public:
  /// The computations must outlive it.
  explicit Totals(std::span<const Computation> computations);

  /// Writes the numbers of the keys to `ids`, making room for those that are new.
  void intern(std::span<const Value> keys, uint32_t* ids);
  /// Adds all of other totals, and gives the numbers that their keys have here.
  Buffer<uint32_t> merge(const Totals& other);

  void save(ByteWriter& state) const;
  /// Adds what `save` wrote.
  void restore(ByteReader& state, const KeyColumns& columns);

  size_t size() const { return table_.size(); }
  const Value& key(uint32_t id) const { return table_.keys()[id]; }
  std::span<const Value> keys() const { return table_.keys(); }
  size_t width() const { return aggregators_.size(); }
  Aggregator& aggregator(size_t index) { return *aggregators_[index]; }
  const Aggregator& aggregator(size_t index) const { return *aggregators_[index]; }
  size_t bytes() const;

 private:
  KeyTable table_;
  std::vector<std::unique_ptr<Aggregator>> aggregators_;
};

}  // namespace storm
