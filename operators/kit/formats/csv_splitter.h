#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "engine/base/units.h"
#include "operators/kit/formats/csv_dialect.h"

namespace storm {

/// Splits text into rows and cells, jumping from one delimiter, quote or line end to the next.
///
/// A row ends at LF, CRLF or CR. A quote that is the first thing in its cell, spaces aside, opens quoted
/// text; elsewhere it is an ordinary character. So is one that does not close at the end of its cell, if
/// tabs are the delimiters: most programs that write those never quote.
class CsvSplitter {
 public:
  enum class Found : uint8_t {
    Row,
    /// The text is used up, or only more of it can tell where the next row ends.
    Nothing,
    /// A line, which has no cells.
    Comment,
    /// Nor have these two rows. They end with the line on which the quote opened, so that a stray
    /// quote takes no sound rows with it.
    UnclosedQuote,
    TextAfterQuote,
  };

  /// Of a row with more cells than this, only one more is kept, which bounds the memory that it takes.
  static constexpr size_t kMostCells = 1'000'000;
  /// For callers to enforce. Between tabs, a quote that has not closed by then never does.
  static constexpr size_t kMostRowBytes = 16 * kMiB;

  /// `complete` says that no more text will follow.
  CsvSplitter(std::string_view text, CsvDialect dialect, bool complete);

  Found next();

  /// The faster way through rows that have `width` cells and no quote, and end with LF or CRLF. Takes as many
  /// in a row as there are and `ends` has room for, and gives their number. For each it writes where the row
  /// begins less 1, and then where each cell ends, so a cell lies between two neighbours. It takes a
  /// comment for a row.
  size_t next_simple_rows(size_t width, std::span<uint32_t> ends);
  /// `used` is what it was after an earlier row.
  void go_back_to(size_t used) { load_marks(used_ = used); }

  /// Of the row just found: its cells, its text without the line end, and how many lines it takes.
  std::span<const CsvCell> cells() const { return {cells_.data(), cell_count_}; }
  std::string_view row() const { return row_; }
  size_t lines() const { return lines_; }
  /// The bytes of all rows found so far.
  size_t used() const { return used_; }

 private:
  static constexpr size_t kWordBits = 64;
  static constexpr size_t kWindowBytes = 4096;

  /// The position of the next delimiter, quote, CR or LF that is not escaped, or else the size of the text.
  size_t next_mark();
  bool load_marks(size_t from);
  uint64_t word_at(size_t start);
  void mark_window();
  bool is_escaped(size_t at) const;
  void add_cell(size_t begin, size_t end, CsvCell::Quoting quoting);
  void take_unquoted(size_t& at, size_t begin);
  Found take_quoted(size_t& at, size_t begin);
  Found take_stray(size_t& at, size_t begin, size_t quote, Found fault);
  Found end_with_line(size_t from, Found found);
  Found end_row(size_t at, Found found);

  std::string_view text_;
  CsvDialect dialect_;
  bool complete_;

  /// A bit for each byte of a window of the text, and those not yet visited of the word at `word_start_`.
  std::array<uint64_t, kWindowBytes / kWordBits> marks_{};
  size_t window_ = SIZE_MAX;
  size_t word_start_ = 0;
  uint64_t word_ = 0;

  std::vector<CsvCell> cells_;
  size_t cell_count_ = 0;
  std::string_view row_;
  bool may_span_lines_ = false;
  size_t lines_ = 0;
  size_t used_ = 0;
};

/// For a row with more than kMostCells cells.
[[noreturn]] void refuse_wide_csv_row(std::string_view place);

/// Whether they all hold nothing but white space.
bool are_blank(std::span<const CsvCell> cells);

/// Whether they are written like `a, b, "c"`: none that is unquoted follows right on a delimiter.
bool are_spaced(std::span<const CsvCell> cells);

}  // namespace storm
