#include "operators/keyed/totals.h"

namespace storm {

Totals::Totals(std::span<const Computation> computations) {
  for (const Computation& computation : computations) aggregators_.push_back(make_aggregator(computation));
}

void Totals::intern(std::span<const Value> keys, uint32_t* ids) {
  const size_t before = size();
  table_.intern(keys, ids);
  if (size() == before) return;
  for (const auto& aggregator : aggregators_) aggregator->resize(size());
}

Buffer<uint32_t> Totals::merge(const Totals& other) {
  Buffer<uint32_t> ids;
  ids.resize(other.size());
  intern(other.table_.keys(), ids.data());
  for (size_t i = 0; i < width(); ++i) aggregator(i).merge(other.aggregator(i), ids);
  return ids;
}

size_t Totals::bytes() const {
  constexpr size_t kFixedBytes = 512;
  size_t bytes = kFixedBytes + table_.bytes();
  for (const auto& aggregator : aggregators_) bytes += aggregator->bytes();
  return bytes;
}

}  // namespace storm
