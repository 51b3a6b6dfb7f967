#include "operators/kit/types/typed_rows.h"

#include <fmt/core.h>

#include <numeric>

#include "engine/base/text.h"

namespace storm {

TypedRows::TypedRows(Typing typing, Currencies& currencies)
    : typing_(std::move(typing)),
      has_plain_point_(typing_.notation.decimal == '.' &&
                       typing_.notation.doubtful_marks.find('.') == std::string::npos),
      currencies_(&currencies),
      settled_currencies_(typing_.fields.size()),
      width_(typing_.fields.size()),
      values_(kMostRows * width_),
      labels_(kMostRows) {
  for (size_t position = 0; position < width_; ++position) {
    const FieldType type = typing_.fields[position].type;
    if (type != FieldType::Any) typed_.emplace_back(position, type);
  }
}

bool TypedRows::convert_field(size_t position, TextStore& store) {
  last_converted_ = position;
  return convert_value(next()[position], position, store);
}

bool TypedRows::convert_value(Value& value, size_t position, TextStore& store) {
  const Field& field = typing_.fields[position];
  const bool is_time_text = field.type == FieldType::Time && value.is_text();
  if (is_time_text && value.as_text() == last_time_text_) {
    value = last_time_;
    return true;
  }
  currency_.clear();
  const std::optional<Value> converted = convert(value, field.type, typing_.notation, store, currency_);
  if (!converted) return false;
  if (!currency_.empty()) {
    std::string& settled = settled_currencies_[position];
    if (settled.empty()) settled = currencies_->settle(field.name, currency_);
    if (settled != currency_) return false;
  }
  if (is_time_text) {
    last_time_text_ = value.as_text();
    last_time_ = *converted;
  }
  value = *converted;
  return true;
}

bool TypedRows::keep_all(size_t count, uint32_t first_label, TextStore& store) {
  const size_t width = width_;
  for (const auto& [position, type] : typed_) {
    Value* const first = values_.data() + position;
    for (size_t row = 0; row < count; ++row) {
      Value& value = first[row * width];
      if (convert_quickly(value, type)) continue;
      if (!convert_value(value, position, store)) return false;
    }
  }
  std::iota(labels_.data(), labels_.data() + count, first_label);
  size_ = count;
  return true;
}

BadRecord TypedRows::misfit(Origin origin, std::string_view record) {
  const Field& field = typing_.fields[last_converted_];
  const Value& value = next()[last_converted_];
  const std::string& settled = settled_currencies_[last_converted_];
  const bool other_currency = !currency_.empty() && !settled.empty() && currency_ != settled;
  const Misfit why = other_currency
                         ? Misfit{fmt::format("is in {}, but other values are in {}", currency_, settled),
                                  "leave the field out of `types` and convert it in a map"}
                         : explain_misfit(value, field.type, typing_.notation);
  return {origin, std::string(record),
          fmt::format("{} in field {} {}", describe(value), quote(field.name), why.cause), why.remedy};
}

NewRows TypedRows::move_to(Emitter& stream, size_t first_column) {
  const NewRows rows = stream.extend(std::exchange(size_, 0));
  for (size_t position = 0; position < width_; ++position) {
    const std::span<Value> column = rows.column(first_column + position);
    const size_t width = width_;
    const Value* first = values_.data() + position;
    for (size_t row = 0; row < column.size(); ++row) column[row] = first[row * width];
  }
  return rows;
}

void TypedRows::emit(Emitter& stream, Origin first) {
  const std::span<Origin> origins = move_to(stream).origins();
  for (size_t row = 0; row < origins.size(); ++row) origins[row] = first.plus(labels_[row]);
}

void TypedRows::emit(Emitter& stream, const Rows& input, std::span<const FieldRef> kept) {
  const std::span<const uint32_t> parents(labels_.data(), size_);
  move_to(stream).inherit(input, parents, kept, width_);
}

void TypedRows::emit_behind(Emitter& stream, const Rows& input, std::span<const FieldRef> kept) {
  const std::span<const uint32_t> parents(labels_.data(), size_);
  move_to(stream, kept.size()).inherit(input, parents, kept, 0);
}

}  // namespace storm
