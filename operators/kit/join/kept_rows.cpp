#include "operators/kit/join/kept_rows.h"

#include "engine/api/saved_time.h"
#include "engine/tuple/encoding.h"
#include "operators/kit/sort/row_codec.h"

namespace storm {

std::string_view KeptRows::pack_row(const Rows& rows, size_t row) {
  thread_local PaddedBytes packed;
  packed.clear();
  for (size_t field = 0; field < rows.width(); ++field) row_codec::append(packed, rows.column(field)[row]);
  return packed.view();
}

void KeptRows::unpack_row(const Row& row, std::span<Value> values) {
  std::string_view packed = row.packed;
  for (Value& value : values) value = unpack(packed);
}

void KeptRows::add(const Row& row) {
  const size_t start = bytes_.size();
  const Header header{row.time, row.matched, row.packed.size() & INT64_MAX};
  bytes_.resize(start + sizeof header + row.packed.size());
  std::ranges::copy(row.packed, static_cast<char*>(mempcpy(&bytes_[start], &header, sizeof header)));
}

void KeptRows::drop_first() {
  first_ += sizeof(Header) + all().front().packed.size();
  if (2 * first_ >= bytes_.size()) bytes_.erase(0, std::exchange(first_, 0));
}

void KeptRows::mark_matched_until(int64_t time) {
  Header header{};
  for (size_t at = first_; at < bytes_.size(); at += sizeof header + header.size) {
    std::memcpy(&header, &bytes_[at], sizeof header);
    if (header.time > time) return;
    header.matched = true;
    std::memcpy(&bytes_[at], &header, sizeof header);
  }
}

size_t KeptSides::extra_bytes() const {
  size_t bytes = sides.size() * sizeof(KeptRows);
  for (const KeptRows& side : sides) bytes += side.extra_bytes();
  return bytes;
}

// For each row: twice its side, plus 1 if it has matched; its time; and its values.
void RowsByKey::save(uint32_t id, std::string& out) const {
  for (size_t side = 0; side < widths_.size(); ++side) {
    for (KeptRows::Range rows = rows_of(id, side); !rows.empty(); rows.pop_front()) {
      const auto [time, matched, packed] = rows.front();
      pack_unsigned(out, 2 * side + (matched ? 1 : 0));
      pack_unsigned(out, to_zigzag(time));
      out += packed;
    }
  }
}

KeyedStore::Layout RowsByKey::layout(const JoinPlan& join, std::function<bool(const Value&)> is_key) {
  const auto inherits = [&join](Heir& heir, const Value& /*key*/,
                                std::string_view saved) -> std::optional<bool> {
    if (saved.empty()) return std::nullopt;
    ByteReader in(saved);
    const JoinSide& side = join.sides[in.index(2 * join.sides.size()) / 2];
    saved_finite_time(in);
    std::vector<Value> row(side.schema.size());
    for (Value& value : row) value = in.field();
    return heir.takes_row(side.input, row);
  };
  return {[&join] { return std::make_unique<RowsByKey>(join.widths()); }, std::move(is_key), inherits};
}

void RowsByKey::load(uint32_t id, std::string_view saved) {
  for (ByteReader in(saved); !in.empty();) {
    const size_t mark = in.index(2 * widths_.size());
    const int64_t time = saved_finite_time(in);
    const std::string_view values = in.rest();
    for (size_t field = 0; field < widths_[mark / 2]; ++field) in.field();
    change_side(id, mark / 2, [&](KeptRows& rows) {
      rows.add({time, mark % 2 == 1, values.substr(0, values.size() - in.rest().size())});
    });
  }
}

}  // namespace storm
