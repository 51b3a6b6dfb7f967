#include "operators/kit/state/key_columns.h"

#include "engine/tuple/bytes.h"
#include "engine/tuple/encoding.h"

namespace storm {

std::span<const Value> KeyColumns::of(const Rows& rows) {
  if (width() == 1) return rows.column(fields_.front());
  keys_.resize(rows.size());
  text_ = {};
  std::string packed;
  std::string room;
  for (size_t row = 0; row < rows.size(); ++row) {
    packed.clear();
    for (const FieldRef& field : fields_) pack(packed, as_key(rows.column(field)[row], room));
    keys_[row] = text_.keep(packed);
  }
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

std::weak_ordering KeyColumns::order(const Value& left, const Value& right) const {
  if (width() == 1) return compare(left, right);
  std::string_view left_rest = left.as_text();
  std::string_view right_rest = right.as_text();
  std::weak_ordering order = std::weak_ordering::equivalent;
  while (std::is_eq(order) && !left_rest.empty()) order = compare(unpack(left_rest), unpack(right_rest));
  return order;
}

}  // namespace storm
