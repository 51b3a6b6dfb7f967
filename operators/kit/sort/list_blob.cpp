#include "operators/kit/sort/list_blob.h"

namespace storm {

ListBlob::ListBlob(const std::shared_ptr<const RecordList>& list) : ListBlob(list, 0) {
  held_ = list->held();
}

ListBlob::ListBlob(const std::shared_ptr<const RecordList>& list, size_t first_block)
    : store_(list->store().shared_from_this()), list_(list) {
  for (const SpillStore::Block& block : list->blocks().subspan(first_block)) {
    blocks_.push_back(block);
    starts_.push_back(starts_.back() + block.size);
  }
}

void ListBlob::read(uint64_t offset, std::span<char> out) const {
  Buffer<char> loaded;
  auto block = static_cast<size_t>(std::ranges::upper_bound(starts_, offset) - starts_.begin()) - 1;
  for (size_t skipped = offset - starts_[block]; !out.empty(); ++block, skipped = 0) {
    std::string_view bytes = held_;
    if (block < blocks_.size()) {
      loaded.resize(blocks_[block].size);
      store_->get(blocks_[block], loaded.data());
      bytes = {loaded.data(), loaded.size()};
    }
    out = out.subspan(bytes.copy(out.data(), out.size(), skipped));
  }
}

}  // namespace storm
