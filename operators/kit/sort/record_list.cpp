#include "operators/kit/sort/record_list.h"

namespace storm {
namespace {

/// The first block of some records: up to the one that fills it.
std::string_view first_block(std::string_view records) {
  if (records.size() < 2 * RecordList::kBlockBytes) return records;
  const char* end = records.data();
  while (end < records.data() + RecordList::kBlockBytes) end = Record(end).end();
  return records.substr(0, static_cast<size_t>(end - records.data()));
}

}  // namespace

void RecordList::mark_or_spill() {
  if (!spills_) {
    marks_.push_back(held_.size());
    next_stop_ = held_.size() + kBytesToAMark;
  } else {
    spill();
  }
}

void RecordList::spill() {
  next_stop_ = kBlockBytes;
  spills_ = true;
  for (std::string_view rest = held_.view(); !rest.empty(); rest.remove_prefix(blocks_.back().size)) {
    blocks_.push_back(store_->put(first_block(rest)));
  }
  spilled_bytes_ += held_.size();
  spilled_records_ = size_;
  held_.clear();
}

void RecordList::drop_blocks() {
  for (const SpillStore::Block& block : blocks_) store_->drop(block);
  blocks_.clear();
  spilled_bytes_ = spilled_records_ = 0;
  spills_ = false;
}

size_t RecordList::Reader::passed_bytes() const {
  size_t entered = next_block_ > list_->blocks_.size() ? list_->held_.size() : 0;
  for (const SpillStore::Block& block : list_->blocks().first(std::min(next_block_, list_->blocks_.size())))
    entered += block.size;
  return entered - static_cast<size_t>(end_ - record_.bytes().data());
}

std::optional<Record> RecordList::Reader::read_at(Place& place) {
  for (; place.block <= list_->blocks_.size(); place = {place.block + 1, 0}) {
    const std::string_view bytes = bytes_of(place.block);
    if (place.offset == bytes.size()) continue;
    const Record record(bytes.data() + place.offset);
    place.offset += record.bytes().size();
    return record;
  }
  return std::nullopt;
}

std::string_view RecordList::Reader::load(size_t block) {
  if (loaded_ != block) {
    const SpillStore::Block& stored = list_->blocks_[block];
    buffer_.clear();
    char* out = buffer_.room(stored.size);
    list_->store_->get(stored, out);
    buffer_.end_at(out + stored.size);
    loaded_ = block;
  }
  return buffer_.view();
}

}  // namespace storm
