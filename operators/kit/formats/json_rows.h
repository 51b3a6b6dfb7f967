#pragma once

#include <optional>
#include <string>

#include "operators/kit/formats/row_format.h"
#include "operators/kit/formats/whole_records.h"

namespace storm {

/// Turns the rows of a stream, open or not, into JSON objects.
class JsonRows {
 public:
  explicit JsonRows(const Schema& schema)
      : format_(Format::Json, collect(schema.fields, [](const Field& field) { return PrintedField{field}; }),
                false) {
    if (schema.is_open()) records_.emplace(schema.fields, WholeRecords::Decoded::AsRead);
  }

  /// With no line end. It throws as WholeRecords does.
  void append(std::string& out, std::span<const Value* const> columns, size_t row) {
    if (records_) return records_->append_json(out, columns, row);
    format_.append(out, columns, row);
    out.pop_back();
  }

 private:
  RowFormat format_;
  std::optional<WholeRecords> records_;
};

}  // namespace storm
