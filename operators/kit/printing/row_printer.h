#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "operators/kit/formats/whole_records.h"
#include "operators/kit/printing/printer_output.h"

namespace storm {

/// Turns one task's rows into lines, and hands those that go to one place to the output together.
class RowPrinter {
 public:
  using Columns = std::span<const Value* const>;

  RowPrinter(const PrinterConfig& config, PrinterOutput& output, Context& context);

  /// There is a column for each field of the layout. `origins` may be empty.
  void print(size_t layout, Columns columns, size_t rows, std::span<const Origin> origins = {});

  /// Hands over what it holds. True if the output is to be flushed in a while.
  bool submit();

 private:
  struct Layout {
    /// Null until the columns of whole records are known.
    const RowFormat* format = nullptr;
    std::optional<WholeRecords> records;
    /// Of those columns, by name.
    std::unordered_map<std::string_view, size_t> positions;
    /// Of the last WholeRecords::Table: its number, whether its members are those columns, and whether they
    /// begin with all its cells.
    size_t table = 0;
    bool fits_table = false;
    bool begins_as_read = false;
  };

  void aim_at(Listing& listing, size_t layout);
  void print_record(Columns columns, size_t row, Origin origin);
  /// False, with nothing printed, if the members are not the columns.
  bool print_table_row(const WholeRecords::Table& table, Columns columns, size_t row);
  void learn_columns(std::span<const WholeRecords::Member> first);

  const PrinterConfig& config_;
  PrinterOutput& output_;
  Context& context_;
  std::vector<Layout> layouts_;
  /// Where the lines go, and their layout.
  Listing* listing_ = nullptr;
  size_t layout_ = 0;
  std::string lines_;
  bool needs_flush_ = false;
  std::string file_name_;
  std::vector<Value> cells_;
  std::vector<const Value*> cell_columns_;
  TextStore cell_text_;
};

}  // namespace storm
