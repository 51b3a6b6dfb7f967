#pragma once

#include <span>
#include <vector>

#include "operators/kit/printing/printer_config.h"

namespace storm {

/// The columns of some rows in the order in which they are printed.
class PrintedColumns {
 public:
  PrintedColumns(const PrinterConfig& config, const Rows& rows, size_t task) {
    if (config.with_task) {
      tasks_.assign(rows.size(), Value::of_int(static_cast<int64_t>(task)));
      columns_.push_back(tasks_.data());
    }
    for (const size_t position : config.inputs[rows.input()].positions)
      columns_.push_back(rows.column(position).data());
  }

  std::span<const Value* const> all() const { return columns_; }

 private:
  std::vector<Value> tasks_;
  std::vector<const Value*> columns_;
};

}  // namespace storm
