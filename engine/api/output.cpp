#include "engine/api/output.h"

#include <algorithm>
#include <cassert>

namespace storm {

void NewRows::number_from(Origin first) const {
  const std::span<Origin> all = origins();
  for (size_t i = 0; i < all.size(); ++i) all[i] = first.plus(i);
}

void NewRows::inherit(const Rows& input, std::span<const uint32_t> parents, std::span<const FieldRef> fields,
                      size_t first_column) const {
  if (parents.empty()) return;
  const auto gather = [parents](const auto* from, auto* to) {
    for (const uint32_t parent : parents) *to++ = from[parent];
  };
  if (!origins().empty() && !input.origins().empty()) gather(input.origins().data(), origins().data());
  for (const FieldRef& field : fields) gather(input.column(field).data(), column(first_column++).data());
  if (!fields.empty()) input.share_text_with(*batch_->text);
}

Emitter::Emitter(const Shape& shape) : shape_(shape) {
  batch_.columns.resize(shape.width);
}

void Emitter::emit(std::span<const Value> row, Origin origin) {
  assert(row.size() == shape_.width);
  if (batch_.size == 0) reserve(1);
  TextStore& text = *batch_.text;
  Buffer<Value>* column = batch_.columns.data();
  for (const Value& value : row) column++->push_back(text.keep(value));
  if (shape_.with_origins) batch_.origins.push_back(origin);
  ++batch_.size;
}

void Emitter::emit_direct(uint32_t receiver, std::span<const Value> row, Origin origin) {
  assert(shape_.direct);
  batch_.receivers.push_back(receiver);
  emit(row, origin);
}

NewRows Emitter::extend(size_t count) {
  const NewRows rows = grow(count);
  std::ranges::fill(rows.origins(), Origin());
  return rows;
}

void Emitter::pass_on(const Rows& input, std::span<const uint32_t> parents,
                      std::span<const FieldRef> fields) {
  const NewRows rows = input.origins().empty() ? extend(parents.size()) : grow(parents.size());
  rows.inherit(input, parents, fields, 0);
}

void Emitter::append(Emitter& sibling, Origin first) {
  Batch& more = sibling.batch_;
  for (Origin& origin : more.origins) origin = first.plus(origin.bits());
  if (batch_.size == 0) {
    std::swap(batch_, more);
    return;
  }
  const NewRows rows = grow(more.size);
  for (size_t i = 0; i < shape_.width; ++i) std::ranges::copy(more.columns[i], rows.column(i).data());
  std::ranges::copy(more.origins, rows.origins().data());
  batch_.text->share(more.text, more.text->bytes());
}

void Emitter::reserve(size_t rows) {
  rows = std::max(rows, expected_rows_);
  for (Buffer<Value>& column : batch_.columns) column.reserve(rows);
  if (shape_.with_origins) batch_.origins.reserve(rows);
}

NewRows Emitter::grow(size_t count) {
  if (batch_.size == 0 && count > 0) reserve(count);
  batch_.size += count;
  for (Buffer<Value>& column : batch_.columns) column.resize(batch_.size);
  if (shape_.with_origins) batch_.origins.resize(batch_.size);
  if (shape_.direct) batch_.receivers.resize(batch_.size);
  return {batch_, count};
}

void Emitter::stamp() {
  for (size_t row = 0; row < batch_.origins.size(); ++row) {
    Origin& origin = batch_.origins[row];
    const Value end = shape_.stamp == Stamp::WindowEnd ? batch_.columns[kWindowFields - 1][row] : Value();
    origin = end.is_int() ? origin.at(end.as_int()) : origin.timeless();
  }
}

void Emitter::number_siblings() {
  const auto [shift, count] = shape_.ordinal_bits;
  for (Origin& origin : batch_.origins) {
    if (origin.is_stamped()) continue;
    const bool is_sibling = origin == last_parent_ && origin.ordinal() == last_parent_.ordinal();
    siblings_ = is_sibling ? std::min(siblings_ + 1, (uint64_t{1} << count) - 1) : 0;
    last_parent_ = origin;
    origin = origin.with_ordinal(origin.ordinal() | siblings_ << shift);
  }
}

std::shared_ptr<const Batch> Emitter::take() {
  // The next batch is likely of much the same size, and growing one copies it.
  expected_rows_ = batch_.size + batch_.size / 4;
  if (shape_.stamp != Stamp::AsEmitted) stamp();
  if (shape_.ordinal_bits.count > 0) number_siblings();
  if (shape_.loose) std::ranges::transform(batch_.origins, batch_.origins.begin(), &Origin::loose);
  auto batch = std::make_shared<const Batch>(std::exchange(batch_, {}));
  batch_.columns.resize(shape_.width);
  return batch;
}

}  // namespace storm
