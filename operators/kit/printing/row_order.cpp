#include "operators/kit/printing/row_order.h"

#include <algorithm>

#include "operators/kit/types/untyped.h"

namespace storm {

bool RowOrder::survey(size_t layout, Columns columns, size_t rows) {
  bool stale = false;
  for (size_t i = 0; i < fields_.size(); ++i) {
    if (!may_hold_untyped_text(fields_[i].type)) continue;
    const Texts before = texts_[i];
    for (const Value& value : std::span(columns[fields_[i].positions[layout]], rows)) {
      if (texts_[i] == Texts::Words) break;
      if (value.is_text()) texts_[i] = as_number(value) ? Texts::AllNumeric : Texts::Words;
    }
    stale = stale || (before == Texts::AllNumeric && texts_[i] == Texts::Words);
  }
  return stale;
}

bool RowOrder::is_provisional() const {
  return std::ranges::count(texts_, Texts::AllNumeric) > 0;
}

void RowOrder::append_key(std::string& key, size_t layout, Columns columns, size_t row) const {
  for (size_t i = 0; i < fields_.size(); ++i) {
    Value value = columns[fields_[i].positions[layout]][row];
    if (value.is_text() && texts_[i] == Texts::AllNumeric) value = as_number(value).value_or(Value());
    if (value.is_number() || texts_[i] == Texts::AllNumeric) {
      append_number_sort_key(key, value, fields_[i].direction);
    } else {
      append_sort_key(key, value, fields_[i].direction);
    }
  }
  for (const Value* column : columns) append_sort_key(key, column[row]);
}

void RowOrder::save(ByteWriter& state) const {
  for (const Texts texts : texts_) state.put_count(static_cast<uint64_t>(texts));
}

void RowOrder::restore(ByteReader& state) {
  // A survey of the rows tells the rest, but words may have been among those that a limit dropped.
  for (Texts& texts : texts_) {
    if (state.index(static_cast<size_t>(Texts::Words) + 1) == static_cast<size_t>(Texts::Words))
      texts = Texts::Words;
  }
}

void RowKeys::make(const RowOrder& order, size_t layout, RowOrder::Columns columns, size_t rows) {
  bytes_.clear();
  ends_.resize(1);
  for (size_t row = 0; row < rows; ++row) {
    order.append_key(bytes_, layout, columns, row);
    ends_.push_back(bytes_.size());
  }
}

}  // namespace storm
