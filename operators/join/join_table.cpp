#include "operators/join/join_table.h"

namespace storm {
namespace {

struct NewRecords {
  template <typename Write>
  void add(size_t key_size, size_t most, Write write) {
    Record::append(bytes, key_size, most, write);
  }

  PaddedBytes bytes;
};

}  // namespace

JoinTable::JoinTable(size_t width) {
  NewRecords nulls;
  row_codec::write_nulls(width, nulls);
  rows_.push_back({keep(nulls.bytes), kNullRow});
}

const char* JoinTable::keep(const PaddedBytes& records) {
  char* copy = records_.allocate(records.size() + PaddedBytes::kPadding);
  std::ranges::copy(records.view(), copy);
  return copy;
}

void JoinTable::add(const Rows& rows, std::span<const Value> keys, KeyTable& numbers) {
  const row_codec::Writer writer(rows, false);
  NewRecords records;
  Buffer<Value> kept;
  for (size_t row = 0; row < keys.size(); ++row) {
    if (keys[row].is_null()) continue;
    writer.write(Value::of_text(""), row, records);
    kept.push_back(keys[row]);
  }
  Buffer<uint32_t> ids(kept.size());
  numbers.intern(kept, ids.data());
  chains_.resize(numbers.size(), {kNullRow, kNullRow});
  const char* record = keep(records.bytes);
  for (const uint32_t id : ids) {
    Chain& chain = chains_[id];
    (chain.first == kNullRow ? chain.first : rows_[chain.last].next) = rows_.size();
    chain.last = rows_.size();
    rows_.push_back({record, kNullRow});
    record = Record(record).end();
  }
}

}  // namespace storm
