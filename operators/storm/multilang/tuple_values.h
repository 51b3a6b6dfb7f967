#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/api/rows.h"
#include "engine/tuple/json_text.h"
#include "operators/kit/formats/whole_records.h"

namespace storm::multilang {

/// Writes the rows of one stream as JSON arrays. That of an open one holds the whole record alone.
class TupleValues {
 public:
  explicit TupleValues(const Schema& schema) : records_(typed_records_of(schema)) {}

  /// Valid until the next call.
  std::string_view of(const Rows& rows, size_t row) {
    json_ = "[";
    rows.point_at_columns(columns_);
    if (records_) records_->append_json(json_, columns_, row);
    for (size_t field = 0; !records_ && field < rows.width(); ++field) {
      if (field > 0) json_ += ',';
      append_json(json_, columns_[field][row]);
    }
    return json_ += ']';
  }

 private:
  std::optional<WholeRecords> records_;
  std::vector<const Value*> columns_;
  std::string json_;
};

}  // namespace storm::multilang
