#include "operators/kit/aggregation/totals.h"

namespace storm {

void Totals::resize(size_t keys) {
  for (const auto& aggregator : aggregators_) aggregator->resize(keys);
}

void Totals::reset(uint32_t id) {
  for (const auto& aggregator : aggregators_) aggregator->reset(id);
}

void Totals::renumber(uint32_t from, uint32_t to) {
  for (const auto& aggregator : aggregators_) aggregator->renumber(from, to);
}

void Totals::save(uint32_t id, std::string& out) const {
  for (const auto& aggregator : aggregators_) aggregator->save(id, out);
}

void Totals::load(uint32_t id, std::string_view saved) {
  ByteReader in(saved);
  for (const auto& aggregator : aggregators_) {
    const Value state = in.value();
    aggregator->restore({&state, 1}, {&id, 1});
  }
}

void Totals::merge(const KeyStates& other, std::span<const uint32_t> ids) {
  for (size_t i = 0; i < width(); ++i)
    aggregator(i).merge(static_cast<const Totals&>(other).aggregator(i), ids);
}

size_t Totals::bytes() const {
  size_t bytes = 0;
  for (const auto& aggregator : aggregators_) bytes += aggregator->bytes();
  return bytes;
}

void read_version_1_totals(ByteReader& state, const KeyColumns& columns, StateTable& table) {
  std::vector<Value> values(state.length());
  std::vector<uint32_t> ids(values.size());
  for (Value& key : values) {
    key = state.value();
    ByteReader::require(columns.is_key(key));
  }
  table.intern(values, ids.data());
  auto& totals = table.states<Totals>();
  for (size_t i = 0; i < totals.width(); ++i) {
    for (Value& value : values) value = state.value();
    totals.aggregator(i).restore(values, ids);
  }
}

}  // namespace storm
