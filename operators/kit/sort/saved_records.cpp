#include "operators/kit/sort/saved_records.h"

#include "engine/base/units.h"

namespace storm::saved_records {
namespace {

enum Piece : uint8_t { kEnd, kBytes, kBlob };

using Visit = std::function<void(const Record&)>;

/// Visits the whole records at the front, and gives their size.
size_t visit_whole(const PaddedBytes& records, const Visit& visit) {
  std::string_view rest = records.view();
  while (Record::is_whole(rest)) {
    const Record record(&rest.front());
    visit(record);
    rest.remove_prefix(record.bytes().size());
  }
  return records.size() - rest.size();
}

void visit_bytes(std::string_view bytes, const Visit& visit) {
  PaddedBytes records;
  records.append(bytes);
  ByteReader::require(visit_whole(records, visit) == bytes.size());
}

void visit_blob(const Blob& blob, uint64_t offset, const Visit& visit) {
  ByteReader::require(offset <= blob.size());
  PaddedBytes records;
  for (size_t most = 256 * kKiB; offset < blob.size();) {
    const size_t size = std::min(most, blob.size() - offset);
    records.clear();
    char* out = records.room(size);
    blob.read(offset, {out, size});
    records.end_at(out + size);
    const size_t visited = visit_whole(records, visit);
    ByteReader::require(visited > 0 || offset + size < blob.size());
    if (visited == 0) most *= 2;
    offset += visited;
  }
}

}  // namespace

void put(StateWriter& state, std::string_view records) {
  if (records.empty()) return;
  state.put_count(kBytes);
  state.put_bytes(records);
}

void put(StateWriter& state, std::shared_ptr<const Blob> blob, uint64_t offset) {
  if (blob->size() - offset < kSmallestBlobBytes) {
    std::string records(blob->size() - offset, '\0');
    blob->read(offset, records);
    put(state, records);
    return;
  }
  state.put_count(kBlob);
  state.put_count(offset);
  state.put_blob(std::move(blob));
}

void put_end(StateWriter& state) {
  state.put_count(kEnd);
}

void read(StateReader& state, const Visit& visit) {
  for (size_t piece = 0; (piece = state.index(kBlob + 1)) != kEnd;) {
    if (piece == kBytes) {
      visit_bytes(state.bytes(), visit);
    } else {
      const uint64_t offset = state.count();
      visit_blob(*state.blob(), offset, visit);
    }
  }
}

}  // namespace storm::saved_records
