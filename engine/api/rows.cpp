#include "engine/api/rows.h"

namespace storm {

void Rows::share_text_with(TextStore& store) const {
  if (size_ > 0) store.share(batch_->text, batch_->text->bytes() * size_ / batch_->size);
}

std::string Rows::record(size_t row) const {
  if (record_) return to_text(column(*record_)[row]);
  std::string record;
  for (size_t position = 0; position < batch_->columns.size(); ++position) {
    if (position > 0) record += '\t';
    append_text(record, column(position)[row]);
  }
  return record;
}

}  // namespace storm
