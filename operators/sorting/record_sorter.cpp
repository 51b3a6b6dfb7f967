#include "operators/sorting/record_sorter.h"

#include <utility>

namespace storm {

SortMemory::SortMemory(size_t bytes, size_t sorters)
    : stage_bytes(std::clamp(bytes / 4 / sorters, kKiB, 16 * kMiB)),
      fan_in(std::clamp<size_t>(bytes / 8 / sorters / RecordList::kBlockBytes, 16, 256)) {
  // Spilled runs of two levels may be read at once.
  const size_t working = sorters * (stage_bytes + 2 * fan_in * RecordList::kBlockBytes);
  run_bytes = bytes - std::min(working, bytes / 2);
}

void RecordSorter::add(std::string_view key, std::string_view payload) {
  add(key.size(), key.size() + payload.size(),
      [&](char* out) { return std::ranges::copy(payload, std::ranges::copy(key, out).out).out; });
}

void RecordSorter::make_run() {
  RecordList& run = runs_.emplace_back(std::make_unique<SortedRun>(*store_))->records;
  memory_->wanted_bytes += stage_.size();
  memory_->most_wanted_bytes = std::max(memory_->most_wanted_bytes, memory_->wanted_bytes);
  if (memory_->held_bytes + stage_.size() <= memory_->run_bytes) {
    memory_->held_bytes += stage_.size();
    run.reserve(stage_.size());
  } else {
    memory_->spilled_records += staged_;
    run.spill();
  }
  long_keys_ |= radix_.sort(stage_, std::exchange(staged_, 0), run);
  stage_.clear();
  if (!run.spills()) return;
  run.spill();
  run.shrink();
  merge_piled_runs();
}

/// Reading a spilled run takes a block of memory, so their number must stay small. Merging only those of
/// one level writes each record a logarithmic number of times.
void RecordSorter::merge_piled_runs() {
  while (runs_.size() >= memory_->fan_in) {
    const auto pile = std::span(runs_).last(memory_->fan_in);
    const size_t level = pile.back()->level;
    const auto belongs = [&](const auto& run) { return run->records.spills() && run->level == level; };
    if (!std::ranges::all_of(pile, belongs)) return;
    auto merged = std::make_unique<SortedRun>(*store_);
    merged->level = level + 1;
    merged->records.spill();
    for (RunMerger merger(pile, long_keys_); !merger.empty(); merger.pop())
      merged->records.add(merger.front());
    merged->records.spill();
    merged->records.shrink();
    for (const auto& run : pile) memory_->wanted_bytes -= run->records.bytes();
    memory_->wanted_bytes += merged->records.bytes();
    runs_.resize(runs_.size() - pile.size());
    runs_.push_back(std::move(merged));
  }
}

RunMerger& RecordSorter::sort() {
  std::erase_if(runs_, [&](const std::unique_ptr<SortedRun>& run) {
    if (!run->ended) return false;
    memory_->held_bytes -= run->records.held_bytes();
    memory_->wanted_bytes -= run->records.bytes();
    return true;
  });
  if (staged_ > 0) make_run();
  stage_ = {};
  radix_ = {};
  merger_ = RunMerger(runs_, long_keys_);
  return merger_;
}

}  // namespace storm
