#include "operators/kit/sort/journal.h"

#include <utility>

#include "operators/kit/sort/list_blob.h"
#include "operators/kit/sort/saved_records.h"

namespace storm {

void Journal::clear() {
  if (records_->spills()) {
    *this = Journal(records_->store());
  } else {
    records_->clear();
  }
}

void Journal::save(StateWriter& state) {
  const size_t blocks = records_->blocks().size();
  if (saved_blocks_ < blocks) {
    size_t first = std::exchange(saved_blocks_, blocks);
    for (; !parts_.empty() && first - parts_.back().first_block <= 2 * (blocks - first); parts_.pop_back())
      first = parts_.back().first_block;
    parts_.push_back({first, std::make_shared<ListBlob>(records_, first)});
  }
  for (const Part& part : parts_) saved_records::put(state, part.blob);
  saved_records::put(state, records_->held());
  saved_records::put_end(state);
}

}  // namespace storm
