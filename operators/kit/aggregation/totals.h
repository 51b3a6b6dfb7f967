#pragma once

#include "engine/tuple/bytes.h"
#include "operators/kit/aggregation/aggregators.h"
#include "operators/kit/state/key_columns.h"
#include "operators/kit/state/state_table.h"

namespace storm {

/// The states of some computations for each key.
class Totals final : public KeyStates {
 public:
  /// The computations must outlive it.
  explicit Totals(std::span<const Computation> computations)
      : aggregators_(collect(computations, make_aggregator)) {}

  size_t width() const { return aggregators_.size(); }
  Aggregator& aggregator(size_t index) { return *aggregators_[index]; }
  const Aggregator& aggregator(size_t index) const { return *aggregators_[index]; }

  void resize(size_t keys) override;
  void reset(uint32_t id) override;
  void renumber(uint32_t from, uint32_t to) override;
  /// A packed value for each computation.
  void save(uint32_t id, std::string& out) const override;
  void load(uint32_t id, std::string_view saved) override;
  void merge(const KeyStates& other, std::span<const uint32_t> ids) override;
  size_t bytes() const override;

 private:
  std::vector<std::unique_ptr<Aggregator>> aggregators_;
};

/// Adds keys and their totals, as version 1 saved them, to a table of Totals.
void read_version_1_totals(ByteReader& state, const KeyColumns& columns, StateTable& table);

}  // namespace storm
