#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/base/units.h"
#include "operators/kit/sort/record.h"
#include "operators/kit/sort/spill_store.h"

namespace storm {

/// Records in the order in which they were added: in memory until it is told to spill, and from then on in
/// a store but for the last block.
class RecordList {
 public:
  class Reader;
  /// Of a record; at first, of the first.
  struct Place {
    size_t block = 0;
    size_t offset = 0;
  };

  static constexpr size_t kBlockBytes = 32 * kKiB;
  static constexpr size_t kBytesToAMark = 2 * kKiB;

  explicit RecordList(SpillStore& store) : store_(&store) {}
  RecordList(RecordList&&) = default;
  ~RecordList() { clear(); }

  void reserve(size_t bytes) { held_.room(bytes); }
  void add(const Record& record) {
    held_.append_padded(record.bytes());
    count_added();
  }
  /// As Record::append.
  template <typename Write>
  void add(size_t key_size, size_t most, Write write) {
    Record::append(held_, key_size, most, write);
    count_added();
  }

  void add(std::string_view key, std::string_view payload) {
    Record::append(held_, key, payload);
    count_added();
  }

  /// Moves what is in memory to the store, as will be done with every block that fills from now on.
  void spill();
  /// Gives back its memory, right after `spill` or `clear`.
  void shrink() { held_ = {}; }
  /// Makes it as new.
  void clear() {
    if (spills_) drop_blocks();
    held_.clear();
    marks_.clear();
    next_stop_ = kBytesToAMark;
    size_ = 0;
  }

  size_t size() const { return size_; }
  bool spills() const { return spills_; }
  size_t held_bytes() const { return held_.size(); }
  /// In memory or not.
  size_t bytes() const { return held_.size() + spilled_bytes_; }
  size_t spilled_records() const { return spilled_records_; }

  SpillStore& store() const { return *store_; }
  std::span<const SpillStore::Block> blocks() const { return blocks_; }
  /// The records behind those of the blocks.
  std::string_view held() const { return held_.view(); }
  /// If it does not spill: where records end, about kBytesToAMark apart.
  std::span<const size_t> marks() const { return marks_; }

 private:
  void count_added() {
    ++size_;
    if (held_.size() >= next_stop_) [[unlikely]] {
      mark_or_spill();
    }
  }
  void drop_blocks();
  void mark_or_spill();

  SpillStore* store_;
  std::vector<SpillStore::Block> blocks_;
  PaddedBytes held_;
  std::vector<size_t> marks_;
  /// The size of `held_` at which to set the next mark or spill the next block.
  size_t next_stop_ = kBytesToAMark;
  size_t size_ = 0;
  size_t spilled_bytes_ = 0;
  size_t spilled_records_ = 0;
  bool spills_ = false;
};

/// Walks a list that does not change meanwhile.
class RecordList::Reader {
 public:
  /// Goes to the first record of a list. False, like `next`, if there is none.
  bool start(const RecordList& list) {
    list_ = &list;
    loaded_ = kNone;
    return restart();
  }
  bool restart() {
    next_block_ = 0;
    return enter_block();
  }
  bool next() {
    if (record_.end() == end_) return next_block_ <= list_->blocks_.size() && enter_block();
    record_ = Record(record_.end());
    return true;
  }

  /// Valid until the reader moves.
  const Record& record() const { return record_; }
  /// Of the records before that.
  size_t passed_bytes() const;

  /// In place of `next`, for several walks that share one reader: gives a record and moves `place` past it.
  std::optional<Record> read_at(Place& place);

 private:
  static constexpr size_t kNone = SIZE_MAX;

  /// What is held counts as the block behind the last.
  std::string_view bytes_of(size_t block) {
    return block < list_->blocks_.size() ? load(block) : list_->held_.view();
  }
  bool enter_block() {
    const std::string_view bytes = bytes_of(next_block_++);
    if (bytes.empty()) return false;
    record_ = Record(&bytes.front());
    end_ = bytes.data() + bytes.size();
    return true;
  }
  std::string_view load(size_t block);

  Record record_;
  const char* end_ = nullptr;
  const RecordList* list_ = nullptr;
  size_t next_block_ = 0;
  size_t loaded_ = kNone;
  PaddedBytes buffer_;
};

}  // namespace storm
