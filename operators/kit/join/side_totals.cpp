#include "operators/kit/join/side_totals.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/base/collect.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"

namespace storm {
namespace {

constexpr std::array<uint32_t, 1> kOnlyKey = {0};

std::unique_ptr<Aggregator> make_for_one_key(const Computation& computation) {
  std::unique_ptr<Aggregator> aggregator = make_aggregator(computation);
  aggregator->resize(1);
  return aggregator;
}

bool minds_repeats(const Computation& computation) {
  return computation.function != Function::Min && computation.function != Function::Max &&
         computation.function != Function::Distinct && !computation.picks_by_key();
}

/// Only a count notices its own overflow. The other states rely on having had fewer values than an int holds.
void check_joined_rows(std::span<const uint64_t> rows_by_side, const Computation& computation) {
  constexpr __uint128_t kMostJoinedRows = uint64_t{1} << 62;
  if (computation.function == Function::Count || !minds_repeats(computation)) return;
  __uint128_t joined = 1;
  for (const uint64_t rows : rows_by_side) joined = std::min(joined * rows, kMostJoinedRows + 1);
  if (joined > kMostJoinedRows) {
    throw RunError(fmt::format("{} cannot be computed for a key that has more than 2^62 joined rows",
                               quote(computation.result.name)));
  }
}

/// By doubling.
std::unique_ptr<Aggregator> repeated(const Aggregator& once, uint64_t times, const Computation& computation) {
  std::unique_ptr<Aggregator> all = make_for_one_key(computation);
  if (times > 1) {
    const std::unique_ptr<Aggregator> half = repeated(once, times / 2, computation);
    all->merge(*half, kOnlyKey);
    all->merge(*half, kOnlyKey);
  }
  if (times % 2 == 1) all->merge(once, kOnlyKey);
  return all;
}

}  // namespace

SideTotals::SideTotals(std::span<const Computation> computations, std::span<const size_t> sides,
                       size_t side_count)
    : computations_(computations),
      sides_(sides),
      aggregators_(collect(computations, make_for_one_key)),
      rows_(side_count) {}

void SideTotals::add(size_t side, std::span<const Buffer<Value>> columns) {
  const std::vector<uint32_t> ids(columns.front().size());
  rows_[side] += ids.size();
  for (size_t i = 0; i < computations_.size(); ++i) {
    if (sides_[i] != side) continue;
    const std::optional<FieldRef>& field = computations_[i].taken();
    aggregators_[i]->add(field ? columns[field->positions.front()] : std::span<const Value>(), ids);
  }
}

void SideTotals::merge_into(std::span<const std::unique_ptr<Aggregator>> totals) const {
  for (size_t i = 0; i < computations_.size(); ++i) {
    check_joined_rows(rows_, computations_[i]);
    const Aggregator* so_far = aggregators_[i].get();
    std::unique_ptr<Aggregator> multiple;
    for (size_t side = 0; side < rows_.size() && minds_repeats(computations_[i]); ++side) {
      if (side == sides_[i]) continue;
      multiple = repeated(*so_far, rows_[side], computations_[i]);
      so_far = multiple.get();
    }
    totals[i]->merge(*so_far, kOnlyKey);
  }
}

}  // namespace storm
