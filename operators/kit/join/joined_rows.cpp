#include "operators/kit/join/joined_rows.h"

namespace storm {

void JoinedRows::set_leading(std::span<const Value> values) {
  leading_.clear();
  for (const Value& value : values) row_codec::append(leading_, value);
}

void JoinedRows::move_to(Emitter& out) {
  const NewRows rows = out.extend(size_);
  std::vector<Value*> columns(width_);
  for (size_t i = 0; i < width_; ++i) columns[i] = rows.column(i).data();
  move_to(columns, out.text());
}

void JoinedRows::move_to(std::span<Value* const> columns, TextStore& text) {
  const size_t size = std::exchange(size_, 0);
  const char* in = bytes_.data();
  for (size_t row = 0; row < size; ++row) {
    for (Value* column : columns) {
      column[row] = row_codec::take(in);
      if (column[row].is_view()) column[row] = text.keep(column[row]);
    }
  }
  bytes_.clear();
}

}  // namespace storm
