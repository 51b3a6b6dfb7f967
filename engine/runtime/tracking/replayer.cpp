#include "engine/runtime/tracking/replayer.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/api/rows.h"
#include "engine/base/text.h"

namespace storm {

void Replayer::add(size_t stream, std::shared_ptr<const Batch> batch) {
  unsent_.push_back({stream, {batch, 0, batch->size}});
  const uint64_t last = batch->origins.back().position();
  const size_t rows = batch->size;
  kept_.emplace(last, Kept{stream, std::move(batch), rows});
}

void Replayer::settle() {
  for (const Outcome& outcome : context_.for_child().tracker().take_outcomes()) {
    const auto kept = kept_.lower_bound(outcome.position);
    if (outcome.failed && replay(kept->second, outcome.position)) continue;
    if (!failures_.empty()) failures_.erase(outcome.position);
    count_settled(kept, 1);
  }
}

void Replayer::count_settled(KeptBatches::iterator kept, size_t rows) {
  kept->second.unsettled -= rows;
  if (kept->second.unsettled == 0) kept_.erase(kept);
}

bool Replayer::replay(const Kept& kept, uint64_t position) {
  const Buffer<Origin>& origins = kept.batch->origins;
  const auto found = std::ranges::lower_bound(origins, position, {}, &Origin::position);
  const Slice row{kept.batch, static_cast<size_t>(found - origins.begin()), 1};
  if (++failures_[position] > most_replays_) {
    const std::string record = Rows(row, 0).record(0);
    context_.reject({*found, record,
                     fmt::format("{} failed or timed out {}, and \"max-replays\" is {}", quote(record),
                                 count_of(most_replays_ + 1, "time"), most_replays_),
                     "raise that option"});
    return false;
  }
  Slice* last = replays_.empty() ? nullptr : &replays_.back().rows;
  if (last != nullptr && last->batch == row.batch && last->offset + last->size == row.offset) {
    ++last->size;
  } else {
    replays_.push_back({kept.stream, row});
  }
  return true;
}

std::optional<Replayer::Parcel> Replayer::next() {
  Tracker& tracker = context_.for_child().tracker();
  std::deque<Parcel>& queue = replays_.empty() ? unsent_ : replays_;
  if (queue.empty() || tracker.room() == 0) return std::nullopt;
  Parcel parcel = queue.front();
  Slice& rows = parcel.rows;
  rows.size = std::min(rows.size, tracker.room());
  for (const Origin record : std::span(rows.batch->origins).subspan(rows.offset, rows.size))
    tracker.open(record);
  Slice& rest = queue.front().rows;
  rest.offset += rows.size;
  rest.size -= rows.size;
  if (rest.size == 0) queue.pop_front();
  return parcel;
}

std::optional<uint64_t> Replayer::first_unsent() const {
  if (unsent_.empty()) return std::nullopt;
  const Slice& rows = unsent_.front().rows;
  return rows.batch->origins[rows.offset].position();
}

size_t Replayer::unsent_rows() const {
  size_t rows = 0;
  for (const Parcel& parcel : unsent_) rows += parcel.rows.size;
  return rows;
}

void Replayer::drop_unsent() {
  for (const auto& [stream, rows] : std::exchange(unsent_, {}))
    count_settled(kept_.find(rows.batch->origins.back().position()), rows.size);
}

}  // namespace storm
