#include "operators/kit/aggregation/totals.h"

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

void Totals::save(ByteWriter& state) const {
  state.put_count(size());
  for (const Value& key : table_.keys()) state.put_value(key);
  for (const auto& aggregator : aggregators_) {
    TextStore states;
    for (uint32_t id = 0; id < size(); ++id) state.put_value(aggregator->save(id, states));
  }
}

void Totals::restore(ByteReader& state, const KeyColumns& columns) {
  std::vector<Value> values(state.length());
  std::vector<uint32_t> ids(values.size());
  for (Value& key : values) {
    key = state.value();
    ByteReader::require(columns.is_key(key));
  }
  intern(values, ids.data());
  for (const auto& aggregator : aggregators_) {
    for (Value& value : values) value = state.value();
    aggregator->restore(values, ids);
  }
}

size_t Totals::bytes() const {
  constexpr size_t kFixedBytes = 512;
  size_t bytes = kFixedBytes + table_.bytes();
  for (const auto& aggregator : aggregators_) bytes += aggregator->bytes();
  return bytes;
}

}  // namespace storm
