#pragma once

#include <functional>

#include "engine/api/state.h"
#include "operators/kit/sort/record.h"

/// Records in a checkpoint: any number of pieces, each of whole records, and then an end mark.
///
/// A piece is the count 1 and its bytes, or the count 2 and the offset in the next blob from which that
/// counts. The end mark is the count 0. Only the order of the records means anything, not how they are
/// divided, so they can be restored under any setting of memory.
namespace storm::saved_records {

/// Fewer bytes than this are written again at each checkpoint, rather than take a file.
constexpr size_t kSmallestBlobBytes = size_t{32} << 10;

void put(StateWriter& state, std::string_view records);
/// The records of a blob from `offset` on.
void put(StateWriter& state, std::shared_ptr<const Blob> blob, uint64_t offset = 0);
void put_end(StateWriter& state);

/// Visits each record up to the end mark, with few of them in memory at a time.
void read(StateReader& state, const std::function<void(const Record&)>& visit);

}  // namespace storm::saved_records
