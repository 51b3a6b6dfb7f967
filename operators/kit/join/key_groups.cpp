#include "operators/kit/join/key_groups.h"

#include <utility>

namespace storm {
namespace {

bool comes_before(const RunMerger& one, const RunMerger& other) {
  if (one.front_prefix() != other.front_prefix()) return one.front_prefix() < other.front_prefix();
  return one.front().key().size() > Record::kPrefixBytes && one.front().key() < other.front().key();
}

}  // namespace

KeyGroups::KeyGroups(const JoinPlan& join, size_t memory, size_t spill_threshold, SpillStore& store)
    : memory_(memory, join.sides.size()), spill_threshold_(spill_threshold) {
  sides_.reserve(join.sides.size());
  for (const JoinSide& side : join.sides)
    sides_.push_back({side.required, RecordSorter(memory_.sorting, store), RecordList(store)});
}

bool KeyGroups::empty() const {
  return std::ranges::all_of(sides_, [](const Side& side) { return side.sorter.empty(); });
}

void KeyGroups::sort() {
  for (Side& side : sides_) side.merger = &side.sorter.sort();
}

void KeyGroups::sort_for_good() {
  for (Side& side : sides_) side.merger = &side.sorter.sort_for_good();
}

std::optional<uint64_t> KeyGroups::next_prefix() const {
  std::optional<uint64_t> least;
  for (const Side& side : sides_) {
    if (!side.merger->empty()) least = std::min(least.value_or(UINT64_MAX), side.merger->front_prefix());
  }
  return least;
}

bool KeyGroups::next_key() {
  const RunMerger* least = nullptr;
  for (const Side& side : sides_) {
    if (!side.merger->empty() && (least == nullptr || comes_before(*side.merger, *least)))
      least = side.merger;
  }
  if (least == nullptr || least->front_prefix() > last_prefix_) return false;
  prefix_ = least->front_prefix();
  long_key_.clear();
  if (least->front().key().size() > Record::kPrefixBytes) long_key_ = least->front().key();
  lacks_required_ = false;
  for (Side& side : sides_) {
    side.present = has_key(*side.merger);
    lacks_required_ |= side.required && !side.present;
  }
  first_rows_ = 0;
  return true;
}

void KeyGroups::skip() {
  while (has(0)) pop_first_row();
  for (Side& side : sides_) {
    while (has_key(*side.merger)) side.merger->pop();
  }
}

void KeyGroups::gather() {
  for (Side& side : std::span(sides_).subspan(1)) {
    RecordList& rows = side.rows;
    rows.clear();
    for (RunMerger& merger = *side.merger; has_key(merger); merger.pop()) {
      rows.add(merger.front());
      const bool too_many = rows.size() > spill_threshold_ || rows.held_bytes() > memory_.group_bytes;
      if (too_many && !rows.spills()) rows.spill();
    }
    spilled_ += rows.spilled_records();
    side.most_rows = std::max(side.most_rows, rows.size());
    most_group_bytes_ = std::max(most_group_bytes_, rows.bytes());
  }
}

void KeyGroups::pop_first_row() {
  Side& first = sides_.front();
  first.merger->pop();
  first.present = has_key(*first.merger);
  first.most_rows = std::max(first.most_rows, ++first_rows_);
}

uint64_t KeyGroups::take_spilled() {
  return std::exchange(spilled_, 0) + std::exchange(memory_.sorting.spilled_records, 0);
}

MemoryWanted KeyGroups::demand() const {
  MemoryWanted demand{memory_.sorting.most_wanted_bytes, most_group_bytes_};
  for (const Side& side : sides_) demand.group_rows.push_back(side.most_rows);
  return demand;
}

}  // namespace storm
