#include "operators/kit/state/key_columns.h"

#include "engine/base/collect.h"
#include "engine/tuple/bytes.h"
#include "engine/tuple/encoding.h"
#include "operators/kit/sort/row_codec.h"

namespace storm {

std::span<const Value> KeyColumns::of(const Rows& rows) {
  if (width() == 1) return rows.column(fields_.front());
  packed_.clear();
  ends_.resize(rows.size());
  const std::vector<const Value*> columns =
      collect(fields_, [&](const FieldRef& field) { return rows.column(field).data(); });
  std::string room;
  for (size_t row = 0; row < rows.size(); ++row) {
    for (const Value* column : columns) {
      const Value& value = column[row];
      row_codec::append(packed_, value.is_int() || value.is_text() ? value : as_key(value, room));
    }
    ends_[row] = packed_.size();
  }
  // Only now do the bytes stay in place, and the processor no longer waits for them to be stored.
  keys_.resize(rows.size());
  packed_.room(0);
  for (size_t row = 0, begin = 0; row < rows.size(); begin = ends_[row++])
    keys_[row] = Value::of_padded_text(packed_.data() + begin, ends_[row] - begin);
  return keys_;
}

void KeyColumns::split(const Value& key, std::span<Value> row) const {
  if (width() == 1) {
    row.front() = key;
    return;
  }
  std::string_view packed = key.as_text();
  for (Value& field : row.first(width())) field = unpack(packed);
}

bool KeyColumns::is_key(const Value& key) const {
  if (width() == 1 || !key.is_text()) return width() == 1 && fits_field(key);
  size_t fields = 0;
  for (ByteReader packed(key.as_text()); !packed.empty(); ++fields) {
    if (!fits_field(packed.value())) return false;
  }
  return fields == width();
}

bool KeyColumns::is_inherited(Heir& heir, const Value& key) const {
  std::vector<Value> fields(width());
  if (width() > 0) split(key, fields);
  return heir.takes_key(fields);
}

std::weak_ordering KeyColumns::order(const Value& left, const Value& right) const {
  if (width() == 1) return compare(left, right);
  std::string_view left_rest = left.as_text();
  std::string_view right_rest = right.as_text();
  std::weak_ordering order = std::weak_ordering::equivalent;
  while (std::is_eq(order) && !left_rest.empty()) order = compare(unpack(left_rest), unpack(right_rest));
  return order;
}

}  // namespace storm
