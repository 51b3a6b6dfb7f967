#pragma once

#include <vector>

#include "operators/kit/files/read_ahead.h"
#include "operators/kit/formats/csv_layout.h"
#include "operators/kit/formats/csv_totals.h"
#include "operators/kit/types/typed_rows.h"

namespace storm {

[[noreturn]] void refuse_long_csv_row(const Source& source, Origin origin);

/// Turns the data of one CSV file into typed rows and bad records.
class CsvRows {
 public:
  /// Behind its columns, a row has itself and its header if the layout has `names`, and then any `file_name`.
  CsvRows(CsvLayout layout, bool ignores_extra_cells, TypedRows rows, std::optional<std::string> file_name,
          std::string encoding, Context& context);

  /// Emits the whole rows at the start of `text`, numbering their lines by `source`, and gives their bytes.
  /// The caller makes the stream keep those alive. `complete` says that no more text will follow.
  size_t emit(std::string_view text, bool complete, Source& source, Emitter& stream);
  const CsvTotals& totals() const { return totals_; }
  /// As a BlockParser. It leaves the context alone, so any thread may call it.
  std::optional<ParsedBlock> emit_block(const TextBlock& block, Emitter& stream);

 private:
  /// A block of rows a column at a time. False if there are none, or one of them needs a closer look.
  bool emit_simple_rows(CsvSplitter& splitter, Emitter& stream);
  bool is_plainly_data(std::string_view simple_row) const;
  /// Where a row seems to begin, of the lines at the start of the text.
  std::optional<size_t> guess_first_row(std::string_view text) const;
  /// Takes whole rows, up to so many of those that are not simple. Nothing if one needs a closer look.
  std::optional<size_t> emit_sound_rows(std::string_view text, size_t most_rows, Emitter& stream);
  bool has_sound_cells(const CsvSplitter& splitter) const;

  void take_row(const CsvSplitter& splitter, CsvSplitter::Found found, bool known_utf8, Emitter& stream);
  /// Rejects a row of the wrong width.
  bool proves_data(const CsvSplitter& splitter, Origin origin);
  bool has_extra(std::span<const CsvCell> cells, size_t from) const;
  BadRecord wrong_width(const CsvSplitter& splitter, Origin origin) const;
  void read_cells(std::span<const CsvCell> cells, TextStore& store);
  void complete_row(std::string_view row, std::span<Value> values) const;

  CsvLayout layout_;
  bool ignores_extra_cells_;
  TypedRows rows_;
  std::string encoding_;
  Context& context_;
  CsvTotals totals_;
  /// The last values of every row, and what keeps their text.
  std::vector<Value> constants_;
  std::shared_ptr<TextStore> constant_text_ = std::make_shared<TextStore>();
  /// For CsvSplitter::next_simple_rows.
  std::vector<uint32_t> ends_;

  /// The text being split, the origin of its first line, and how many of its lines are done.
  std::string_view text_;
  Origin first_;
  uint32_t line_ = 0;
};

}  // namespace storm
