#include "operators/kit/join/join_table.h"

namespace storm {

JoinTable::Additions JoinTable::Additions::of(const Rows& rows, std::span<const Value> keys) {
  const row_codec::Writer writer(rows, false);
  Additions additions;
  for (size_t row = 0; row < keys.size(); ++row) {
    if (keys[row].is_null()) continue;
    writer.write(Value::of_text(""), row, additions);
    additions.keys.push_back(keys[row]);
  }
  return additions;
}

JoinTable::JoinTable(size_t width) {
  Additions nulls;
  row_codec::write_nulls(width, nulls);
  rows_.push_back({keep(nulls.records), kNullRow});
}

const char* JoinTable::keep(const PaddedBytes& records) {
  char* copy = records_.allocate(records.size() + PaddedBytes::kPadding);
  std::ranges::copy(records.view(), copy);
  return copy;
}

void JoinTable::add(const Additions& rows, KeyTable& numbers) {
  Buffer<uint32_t> ids(rows.keys.size());
  numbers.intern(rows.keys, ids.data());
  chains_.resize(numbers.size(), {kNullRow, kNullRow});
  const char* record = keep(rows.records);
  for (const uint32_t id : ids) {
    Chain& chain = chains_[id];
    (chain.first == kNullRow ? chain.first : rows_[chain.last].next) = rows_.size();
    chain.last = rows_.size();
    rows_.push_back({record, kNullRow});
    record = Record(record).end();
  }
}

}  // namespace storm
