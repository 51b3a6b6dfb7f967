#pragma once

#include <memory>
#include <optional>

#include "operators/kit/printing/row_order.h"
#include "operators/kit/sort/record_sorter.h"
#include "operators/kit/sort/top_records.h"

namespace storm {

/// The rows of a printer that sorts, in bounded memory. They are kept as values, since a run that resumes may
/// print in another format.
class SortedRows {
 public:
  /// A row as it is kept: the number of its layout, and then its packed values.
  class Row {
   public:
    /// Long text refers to the record. Throws DamagedBytes.
    void read(std::string_view record, const PrinterConfig& config);

    size_t layout() const { return layout_; }
    RowOrder::Columns columns() const { return columns_; }

   private:
    size_t layout_ = 0;
    std::vector<Value> values_;
    std::vector<const Value*> columns_;
  };

  SortedRows(const PrinterConfig& config, Context& context);

  /// Rows are added in three steps, of which only the first and the last need a lock: `survey` gives the
  /// order by which to make their keys.
  RowOrder survey(size_t layout, RowOrder::Columns columns, size_t rows);
  void add(size_t layout, RowOrder::Columns columns, const RowKeys& keys);
  /// Their records in order. There may be more than the printer's limit.
  RunMerger& sort();
  void clear();

  /// See RecordSorter.
  void consolidate() { sorter_.consolidate(); }
  void save(StateWriter& state);
  /// False if there were no rows.
  bool restore(StateReader& state);

 private:
  void move_top_to_sorter();
  /// Adds `row_`.
  void add_row();

  const PrinterConfig& config_;
  RowOrder order_;
  /// With a small limit, and while the order is settled: the only rows that may be printed.
  std::optional<TopRecords> top_;
  std::shared_ptr<SpillStore> store_;
  SortMemory memory_;
  RecordSorter sorter_;
  /// Some of the sorter's keys are of an order that no longer holds.
  bool stale_ = false;
  Row row_;
  RowKeys keys_;
  PaddedBytes record_;
};

}  // namespace storm
