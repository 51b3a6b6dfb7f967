#include <algorithm>
#include <utility>

#include "engine/base/scratch_folder.h"
#include "operators/kit/sort/record_sorter.h"
#include "operators/kit/sort/saved_records.h"
#include "tests/fuzz/targets.h"
#include "tests/fuzz/text_blob.h"

namespace storm::fuzz {
namespace {

/// Keys with their payloads.
using Pairs = std::vector<std::pair<std::string, std::string>>;

/// Each is a byte for the size of its key, the key, and a byte for the size of its payload, of which the
/// highest values stand for more than a block.
Pairs pairs_in(std::string_view input) {
  constexpr size_t kMostBytes = 8 * RecordList::kBlockBytes;
  Pairs pairs;
  for (size_t bytes = 0; !input.empty() && bytes < kMostBytes; bytes += pairs.back().second.size()) {
    const size_t key_size = take_choice(input) % 24;
    const std::string key(input.substr(0, key_size));
    input.remove_prefix(key.size());
    const size_t size = take_choice(input);
    // No key may be another with zeros behind it.
    pairs.emplace_back(key + '\1',
                       std::string(size < 250 ? size : size * size, static_cast<char>(pairs.size())));
  }
  return pairs;
}

void require_sorted(RecordSorter& sorter, const Pairs& expected) {
  Pairs sorted;
  for (RunMerger& merger = sorter.sort(); !merger.empty(); merger.pop())
    sorted.emplace_back(merger.front().key(), merger.front().payload());
  require(sorted == expected, "records come back whole and in order");
}

void check_round_trip(Pairs pairs, size_t memory_bytes) {
  const std::shared_ptr<SpillStore> file = make_spill_file(temporary_folder(), "fuzz");
  SortMemory memory(memory_bytes, 2);
  // Smaller than any run would have it, so that a few records make many runs.
  memory.stage_bytes = memory.run_bytes = memory_bytes;
  RecordSorter sorter(memory, *file);
  for (const auto& [key, payload] : pairs) sorter.add(key, payload);
  StateWriter saved;
  sorter.save(saved);
  RecordSorter restored(memory, *file);
  StateReader reader(saved.bytes(), saved.blobs());
  saved_records::read(reader, [&](const Record& record) { restored.add(record.key(), record.payload()); });

  std::ranges::stable_sort(pairs, {}, &Pairs::value_type::first);
  require_sorted(sorter, pairs);
  require_sorted(restored, pairs);
}

/// The bytes are taken for a spilled run that a checkpoint has kept in a file of its own.
void check_kept_run(std::string_view bytes) {
  StateWriter pieces;
  // A blob from its start, and then the end.
  for (const uint64_t number : {2U, 0U, 0U}) pieces.put_count(number);
  const Blobs blobs = {std::make_shared<TextBlob>(bytes)};
  StateReader reader(pieces.bytes(), blobs);
  std::string visited;
  try {
    saved_records::read(reader, [&](const Record& record) { visited += record.bytes(); });
    require(visited == bytes, "all of a sound run is read");
  } catch (const DamagedBytes&) {
    require(visited.size() < bytes.size() && bytes.starts_with(visited), "only a damaged run is refused");
  }
}

}  // namespace

/// A byte chooses a sorter's memory. The rest is records to sort through a spill file, and then a run itself.
void spill(std::string_view input) {
  const size_t choice = take_choice(input);
  check_round_trip(pairs_in(input), 256 + choice * choice);
  check_kept_run(input);
}

}  // namespace storm::fuzz
