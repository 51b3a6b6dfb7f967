#include "operators/kit/join/late_rows.h"

namespace storm {

LateRows::LateRows(std::span<const Input> inputs) {
  for (const Input& input : inputs) {
    std::vector<size_t>& places = places_.emplace_back();
    for (const Field& field : input.schema.fields) {
      places.push_back(schema_.find(field.name).value_or(schema_.size()));
      if (places.back() == schema_.size()) schema_.fields.push_back(field);
      FieldType& type = schema_.fields[places.back()].type;
      type = common_type(type, field.type);
    }
  }
}

void LateRows::emit(const Rows& rows, size_t row, Emitter& out) const {
  std::vector<Value> values(schema_.size());
  for (size_t i = 0; i < rows.width(); ++i) values[places_[rows.input()][i]] = rows.column(i)[row];
  out.emit(values, rows.origin(row));
}

}  // namespace storm
