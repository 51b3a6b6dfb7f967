#include "operators/kit/sort/record_sorter.h"

#include <utility>

#include "operators/kit/sort/list_blob.h"
#include "operators/kit/sort/saved_records.h"

namespace storm {

SortMemory::SortMemory(size_t bytes, size_t sorters, bool wants_spare_stage)
    : stage_bytes(std::clamp(bytes / 4 / sorters, kKiB, 16 * kMiB)),
      fan_in(std::clamp<size_t>(bytes / 8 / sorters / RecordList::kBlockBytes, 16, 256)),
      has_spare_stage(wants_spare_stage && 2 * sorters * stage_bytes <= bytes / 4) {
  // Spilled runs of two levels may be read at once.
  const size_t working =
      sorters * ((has_spare_stage ? 2 : 1) * stage_bytes + 2 * fan_in * RecordList::kBlockBytes);
  run_bytes = bytes - std::min(working, bytes / 2);
}

bool RecordSorter::empty() const {
  return staged_ == 0 && !sorting_->run && std::ranges::all_of(runs_, &SortedRun::ended) &&
         (!ranges_ || ranges_->merged().empty());
}

/// A run that is to get so many bytes: in memory if there is room.
std::unique_ptr<SortedRun> RecordSorter::open_run(size_t bytes, bool may_hold) {
  auto run = std::make_unique<SortedRun>(*store_);
  memory_->wanted_bytes += bytes;
  memory_->most_wanted_bytes = std::max(memory_->most_wanted_bytes, memory_->wanted_bytes);
  if (may_hold && memory_->held_bytes + bytes <= memory_->run_bytes) {
    memory_->held_bytes += bytes;
    run->records->reserve(bytes);
  } else {
    run->records->spill();
  }
  return run;
}

void RecordSorter::close_run(std::unique_ptr<SortedRun> run) {
  if (run->records->spills()) {
    run->records->spill();
    run->records->shrink();
  }
  runs_.push_back(std::move(run));
}

void RecordSorter::release(const SortedRun& run) {
  memory_->held_bytes -= run.records->held_bytes();
  memory_->wanted_bytes -= run.records->bytes();
}

void RecordSorter::drop_ended_runs() {
  std::erase_if(runs_, [&](const std::unique_ptr<SortedRun>& run) {
    if (run->ended) release(*run);
    return run->ended;
  });
}

void RecordSorter::begin_run() {
  drop_ended_runs();
  finish_run();
  Sorting& sorting = *sorting_;
  sorting.run = open_run(stage_.size(), true);
  if (sorting.run->records->spills()) memory_->spilled_records += staged_;
  std::swap(stage_, sorting.stage);
  sorting.work = std::make_shared<OfferedWork>([&sorting, count = std::exchange(staged_, 0)] {
    sorting.long_keys = sorting.radix.sort(sorting.stage, count, *sorting.run->records);
    sorting.stage.clear();
  });
  if (memory_->has_spare_stage && memory_->helpers.offer) return memory_->helpers.offer(sorting.work);
  finish_run();
  std::swap(stage_, sorting.stage);
}

void RecordSorter::finish_run() {
  if (!sorting_->run) return;
  sorting_->work->finish();
  long_keys_ |= sorting_->long_keys;
  close_run(std::move(sorting_->run));
  merge_piled_runs();
}

void RecordSorter::merge_last_runs(size_t count, size_t level, bool may_hold) {
  const auto pile = std::span(runs_).last(count);
  size_t bytes = 0;
  size_t held_records = 0;
  for (const std::unique_ptr<SortedRun>& run : pile) {
    bytes += run->records->bytes() - run->passed_bytes();
    held_records += run->records->size() - run->records->spilled_records();
    release(*run);
  }
  std::unique_ptr<SortedRun> merged = open_run(bytes, may_hold);
  merged->level = level;
  RecordList& records = *merged->records;
  for (RunMerger merger(pile, long_keys_); !merger.empty(); merger.pop()) records.add(merger.front());
  if (records.spills()) memory_->spilled_records += std::min(held_records, records.size());
  runs_.resize(runs_.size() - count);
  close_run(std::move(merged));
}

/// Reading a spilled run takes a block of memory, so their number must stay small. Merging only those of
/// one level writes each record a logarithmic number of times.
void RecordSorter::merge_piled_runs() {
  while (runs_.size() >= memory_->fan_in) {
    const size_t level = runs_.back()->level;
    const auto belongs = [&](const auto& run) { return run->records->spills() && run->level == level; };
    if (!std::ranges::all_of(std::span(runs_).last(memory_->fan_in), belongs)) return;
    merge_last_runs(memory_->fan_in, level + 1, false);
  }
}

/// Checkpoints and windows cut runs short. Of the last ones, which together are no larger than a whole run,
/// each is merged with those behind it once they are as large as it is, so they double as they age.
void RecordSorter::merge_small_runs() {
  size_t count = 0;
  size_t behind = 0;
  for (size_t taken = 1; taken <= runs_.size(); ++taken) {
    const SortedRun& run = *runs_[runs_.size() - taken];
    const size_t bytes = run.records->bytes() - run.passed_bytes();
    if (run.level > 0 || behind + bytes > memory_->stage_bytes) break;
    if (bytes <= behind) count = taken;
    behind += bytes;
  }
  if (count == 0) return;
  merge_last_runs(count, 0, true);
  merge_piled_runs();
}

void RecordSorter::end_stage() {
  drop_ended_runs();
  if (staged_ > 0) begin_run();
  finish_run();
  stage_ = {};
  sorting_ = std::make_unique<Sorting>();
}

RunMerger& RecordSorter::sort() {
  end_stage();
  merger_ = RunMerger(runs_, long_keys_);
  return merger_;
}

RunMerger& RecordSorter::sort_for_good() {
  end_stage();
  const auto is_whole_in_memory = [](const auto& run) { return !run->started && !run->records->spills(); };
  if (runs_.size() < 2 || !std::ranges::all_of(runs_, is_whole_in_memory)) return sort();
  for (const std::unique_ptr<SortedRun>& run : runs_) release(*run);
  ranges_ = std::make_unique<RangeMerger>(std::exchange(runs_, {}), memory_->helpers);
  return ranges_->merged();
}

void RecordSorter::consolidate() {
  drop_ended_runs();
  if (stage_.size() >= saved_records::kSmallestBlobBytes) begin_run();
  finish_run();
  merge_small_runs();
}

void RecordSorter::save(StateWriter& state) {
  finish_run();
  for (const std::unique_ptr<SortedRun>& run : runs_) {
    if (run->ended) continue;
    if (!run->blob) run->blob = std::make_shared<ListBlob>(run->records);
    saved_records::put(state, run->blob, run->passed_bytes());
  }
  saved_records::put(state, stage_.view());
  saved_records::put_end(state);
}

}  // namespace storm
