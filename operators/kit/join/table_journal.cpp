#include "operators/kit/join/table_journal.h"

#include "operators/kit/sort/saved_records.h"

namespace storm {

void TableJournal::add(size_t side, const JoinTable::Additions& rows) {
  const char* next = rows.records.data();
  for (const Value& key : rows.keys) {
    const Record row(next);
    const size_t key_size = key.as_text().size();
    journal_.records().add(key_size, key_size + 1 + row.payload().size(), [&](char* out) {
      out = std::ranges::copy(key.as_text(), out).out;
      *out = static_cast<char>(side);
      return std::ranges::copy(row.payload(), out + 1).out;
    });
    next = row.end();
  }
}

void TableJournal::replay(StateReader& state, SavedRows& rows, std::span<const JoinSide> sides,
                          const KeyOf& key_of, const Load& load) {
  constexpr size_t kBatchBytes = 256 * kKiB;
  size_t side = 0;
  JoinTable::Additions batch;
  TextStore key_text;
  const auto load_batch = [&] {
    if (!batch.keys.empty()) load(side, batch);
    batch = {};
    key_text = {};
  };
  saved_records::read(state, [&](const Record& record) {
    ByteReader::require(!record.payload().empty());
    const size_t next_side = static_cast<uint8_t>(record.payload().front());
    ByteReader::require(next_side > 0 && next_side < sides.size());
    const std::span<const Value> row = rows.read(record.payload().substr(1), sides[next_side].schema.size());
    if (next_side != side || batch.records.size() + key_text.bytes() >= kBatchBytes) load_batch();
    side = next_side;
    const Value key = key_of(side, record.key(), row);
    if (!state.has_row(sides[side].input, row)) return;
    batch.keys.push_back(key_text.keep(key));
    row_codec::Writer(row).write(Value::of_text(""), 0, batch);
  });
  load_batch();
}

}  // namespace storm
