#pragma once

#include "engine/api/state.h"
#include "operators/kit/sort/record_list.h"

namespace storm {

/// Some bytes of a RecordList, for a checkpoint. It keeps the list and its store alive.
class ListBlob final : public Blob {
 public:
  /// All of a list that will not change again.
  explicit ListBlob(const std::shared_ptr<const RecordList>& list);
  /// The blocks from `first_block` on that a list has now. It may grow, but must not be cleared.
  ListBlob(const std::shared_ptr<const RecordList>& list, size_t first_block);

  uint64_t size() const override { return starts_.back() + held_.size(); }
  void read(uint64_t offset, std::span<char> out) const override;

 private:
  std::shared_ptr<SpillStore> store_;
  std::shared_ptr<const RecordList> list_;
  std::vector<SpillStore::Block> blocks_;
  /// Of each block, and then of what is held.
  std::vector<uint64_t> starts_ = {0};
  std::string_view held_;
};

}  // namespace storm
