#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "operators/kit/formats/csv_splitter.h"

namespace storm {

constexpr std::string_view kIfNoHeader =
    "list the columns in `fields`, with `header: false` if there is none";

/// Where one file has the columns that are wanted.
struct CsvLayout {
  CsvDialect dialect;
  /// By field.
  std::vector<size_t> columns;
  /// A row has at least so many cells. Any past the named ones are extra.
  size_t least_cells = 0;
  size_t named_cells = 0;
  /// Of the header, or else of the first row.
  size_t width = 0;
  /// As it is written; empty if the file has none.
  std::string header;
  /// The first row has spaces behind its delimiters, so those of rows like it are no part of their cells.
  bool spaced = false;
  /// Of the named columns, if the wishes are for whole rows.
  std::vector<std::string> names;
};

/// What a topology says of its files.
struct CsvWishes {
  /// Those that a file may have, the likeliest first.
  std::string delimiters;
  /// By field: the name in the header or, for files without one, the position.
  std::vector<std::string> headers;
  std::vector<size_t> positions;
  /// But for its delimiter.
  CsvDialect dialect;
  size_t skipped_lines = 0;
  bool ignores_extra_cells = false;
  /// The topology lists no columns, so `headers` are those that later components name, which may be none.
  bool is_open = false;
  bool wants_whole_rows = false;
  /// See Demand.
  std::set<std::string> taken;
};

/// Looks through the first lines of one file for its layout. Failures are RunErrors.
class CsvLayoutSearch {
 public:
  /// Besides those that are skipped.
  static constexpr size_t kMostLines = 1000;

  CsvLayoutSearch(const CsvWishes& wishes, std::string file);

  /// Removes from the front of `text` what comes before the data. Nothing if it takes more text to tell
  /// or, when that is `complete`, if a file without a header has no rows.
  std::optional<CsvLayout> advance(std::string_view& text, bool complete);
  /// How many have been removed.
  size_t lines() const { return lines_; }
  /// The line of a header that no name has confirmed, if titles were passed over to get to it.
  std::optional<size_t> guessed_line() const { return guessed_line_; }

 private:
  /// A row above the header, as one delimiter splits it.
  struct Title {
    char delimiter;
    size_t line;
    size_t lines;
    /// By cell: whether it is not blank.
    std::vector<bool> filled;

    bool could_be_data(const CsvLayout& layout) const;
  };

  bool skip_lines(std::string_view& text, bool complete);
  std::optional<CsvLayout> take_header(CsvLayout layout, std::string_view& text, bool complete);
  std::optional<CsvLayout> as_header(const CsvSplitter& row, char delimiter);
  std::optional<CsvLayout> as_first_row(const CsvSplitter& row, char delimiter) const;
  void note_title(const CsvSplitter& row, char delimiter);
  void refuse_data_above(const CsvLayout& header) const;
  void refuse_doubtful_guess(const CsvLayout& header) const;
  [[noreturn]] void refuse_either(size_t line, size_t other) const;
  void name_columns(std::vector<std::string> names, CsvLayout& layout) const;
  CsvLayout choose(std::vector<CsvLayout> fitting) const;
  [[noreturn]] void fail() const;

  const CsvWishes& wishes_;
  std::string file_;
  std::vector<std::string> wanted_;
  size_t lines_ = 0;
  size_t searched_lines_ = 0;
  bool undecodable_ = false;
  std::optional<size_t> guessed_line_;
  std::vector<Title> titles_;

  /// The row that came nearest to being the header.
  struct Nearest {
    size_t line = 0;
    std::vector<std::string> names;
    std::vector<std::string> missing;
  } nearest_;
};

}  // namespace storm
