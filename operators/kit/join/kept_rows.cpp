#include "operators/kit/join/kept_rows.h"

#include "engine/api/saved_time.h"
#include "engine/tuple/encoding.h"
#include "operators/kit/sort/row_codec.h"

namespace storm {

std::string KeptRows::pack_row(const Rows& rows, size_t row) {
  thread_local PaddedBytes packed;
  packed.clear();
  for (size_t field = 0; field < rows.width(); ++field) row_codec::append(packed, rows.column(field)[row]);
  return std::string(packed.view());
}

void KeptRows::unpack_row(const Row& row, std::span<Value> values) {
  std::string_view packed = row.packed;
  for (Value& value : values) value = unpack(packed);
}

void KeptRows::add(Row row) {
  bytes_ += sizeof row + row.packed.size();
  rows_.push_back(std::move(row));
}

void KeptRows::drop_first() {
  bytes_ -= sizeof(Row) + rows_[first_].packed.size();
  if (2 * ++first_ >= rows_.size())
    rows_.erase(rows_.begin(), rows_.begin() + static_cast<ptrdiff_t>(std::exchange(first_, 0)));
}

size_t KeptSides::extra_bytes() const {
  size_t bytes = sides.size() * sizeof(KeptRows);
  for (const KeptRows& side : sides) bytes += side.extra_bytes();
  return bytes;
}

std::span<const KeptRows::Row> RowsByKey::rows_of(uint32_t id, size_t side) const {
  const std::vector<KeptRows>& sides = (*this)[id].sides;
  return sides.empty() ? std::span<const KeptRows::Row>() : sides[side].all();
}

// For each row: twice its side, plus 1 if it has matched; its time; and its values.
void RowsByKey::save(uint32_t id, std::string& out) const {
  for (size_t side = 0; side < widths_.size(); ++side) {
    for (const auto& [time, matched, packed] : rows_of(id, side)) {
      pack_unsigned(out, 2 * side + (matched ? 1 : 0));
      pack_unsigned(out, to_zigzag(time));
      out += packed;
    }
  }
}

void RowsByKey::load(uint32_t id, std::string_view saved) {
  for (ByteReader in(saved); !in.empty();) {
    const size_t mark = in.index(2 * widths_.size());
    const int64_t time = saved_finite_time(in);
    const std::string_view values = in.rest();
    for (size_t field = 0; field < widths_[mark / 2]; ++field) in.field();
    change_side(id, mark / 2, [&](KeptRows& rows) {
      rows.add({time, mark % 2 == 1, std::string(values.substr(0, values.size() - in.rest().size()))});
    });
  }
}

}  // namespace storm
