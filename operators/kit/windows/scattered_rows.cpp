#include "operators/kit/windows/scattered_rows.h"

#include <array>
#include <numeric>
#include <utility>

namespace storm {

void ScatteredRows::add(const Rows& rows, size_t row, int64_t pane_number) {
  input_ = rows.input();
  for (size_t field = 0; field < rows.width(); ++field)
    values_.push_back(text_->keep(rows.column(field)[row]));
  buckets_.push_back(static_cast<uint16_t>(static_cast<uint64_t>(pane_number) % kBuckets));
}

Slice ScatteredRows::take() {
  std::array<uint32_t, kBuckets> places{};
  for (const uint16_t bucket : buckets_) ++places[bucket];
  std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);

  const auto batch = std::make_shared<Batch>();
  batch->size = buckets_.size();
  batch->columns.resize(values_.size() / batch->size);
  batch->text = std::exchange(text_, std::make_shared<TextStore>());
  for (Buffer<Value>& column : batch->columns) column.resize(batch->size);
  const Value* value = values_.data();
  for (const uint16_t bucket : buckets_) {
    const uint32_t place = places[bucket]++;
    for (Buffer<Value>& column : batch->columns) column[place] = *value++;
  }
  values_.clear();
  buckets_.clear();
  return {batch, 0, batch->size};
}

}  // namespace storm
