#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/api/context.h"
#include "engine/api/output.h"
#include "operators/kit/types/currencies.h"
#include "operators/kit/types/numbers.h"
#include "operators/kit/types/typing.h"

namespace storm {

/// Gathers a block of the rows that a parser reads, gives their fields their types, and emits them at once.
class TypedRows {
 public:
  /// Between two emits: few enough to stay in the processor's nearest caches.
  static constexpr size_t kMostRows = 256;

  TypedRows(Typing typing, Currencies& currencies);

  /// Where to put the next row's values as they were read. Long text must be kept by the stream's store.
  std::span<Value> next() { return {values_.data() + size_ * width_, width_}; }

  /// Types that row and keeps it under a label of the caller's. False if a value does not fit its type.
  bool keep(uint32_t label, TextStore& store) {
    const std::span<Value> row = next();
    for (const auto& [position, type] : typed_) {
      if (convert_quickly(row[position], type)) continue;
      if (!convert_field(position, store)) return false;
    }
    labels_[size_++] = label;
    return true;
  }

  /// The same for `count` rows at once, row after row, with labels that count up. It must hold none before.
  /// If one does not fit, none is kept.
  std::span<Value> next_rows(size_t count) { return {values_.data(), count * width_}; }
  bool keep_all(size_t count, uint32_t first_label, TextStore& store);

  /// Why `keep` just gave false.
  BadRecord misfit(Origin origin, std::string_view record);

  /// Emit the rows, leaving none: as records whose labels count from `first`, or as made from the input
  /// rows that their labels name, with the fields `kept` of those behind their own.
  void emit(Emitter& stream, Origin first);
  void emit(Emitter& stream, const Rows& input, std::span<const FieldRef> kept);
  /// The same with the fields `kept` first.
  void emit_behind(Emitter& stream, const Rows& input, std::span<const FieldRef> kept);

  bool is_full() const { return size_ == kMostRows; }

 private:
  /// The commonest spellings of numbers. It leaves any other as it is.
  bool convert_quickly(Value& value, FieldType type) const {
    if (type == FieldType::Int) return convert_short_digits(value);
    if (type != FieldType::Float) return false;
    if (has_plain_point_ && convert_short_fraction(value)) return true;
    if (!convert_short_digits(value)) return false;
    value = Value::of_float(value.as_number());
    return true;
  }
  bool convert_field(size_t position, TextStore& store);
  /// Leaves a value that does not fit as it is.
  bool convert_value(Value& value, size_t position, TextStore& store);
  NewRows move_to(Emitter& stream, size_t first_column = 0);

  Typing typing_;
  bool has_plain_point_;
  /// The last text that was read as a time, and that time. In a log, the next is mostly the same.
  std::string last_time_text_;
  Value last_time_;
  Currencies* currencies_;
  /// Of the last value that was converted, and by field what `currencies_` is known to say.
  std::string currency_;
  std::vector<std::string> settled_currencies_;
  size_t width_;
  std::vector<std::pair<size_t, FieldType>> typed_;
  /// Row after row.
  std::vector<Value> values_;
  std::vector<uint32_t> labels_;
  size_t size_ = 0;
  size_t last_converted_ = 0;
};

}  // namespace storm
