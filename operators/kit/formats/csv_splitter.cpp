#include "operators/kit/formats/csv_splitter.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "operators/kit/text/find_bytes_simd.h"

namespace storm {
namespace {

/// A CR alone counts only in a row that ends with one, since editors show it as a line end only there.
size_t count_line_ends(std::string_view row, bool ends_with_cr) {
  size_t count = 0;
  for (size_t i = 0; i < row.size(); ++i) {
    if (row[i] == '\n' || (ends_with_cr && row[i] == '\r' && !row.substr(i).starts_with("\r\n"))) ++count;
  }
  return count;
}

}  // namespace

void refuse_wide_csv_row(std::string_view place) {
  throw RunError(
      fmt::format("{}: the row has more than the limit of {} cells", place, CsvSplitter::kMostCells));
}

bool are_blank(std::span<const CsvCell> cells) {
  return std::ranges::all_of(cells, [](const CsvCell& cell) { return trim(cell.text).empty(); });
}

bool are_spaced(std::span<const CsvCell> cells) {
  return std::ranges::all_of(cells.subspan(1), [](const CsvCell& cell) {
    return cell.quoting != CsvCell::Quoting::None || cell.text.empty() || cell.text.front() == ' ';
  });
}

CsvSplitter::CsvSplitter(std::string_view text, CsvDialect dialect, bool complete)
    : text_(text), dialect_(std::move(dialect)), complete_(complete) {
  load_marks(0);
}

bool CsvSplitter::is_escaped(size_t at) const {
  if (text_[at] == '\n' && at > 0 && text_[at - 1] == '\r') --at;
  const size_t backslashes = at - (text_.substr(0, at).find_last_not_of('\\') + 1);
  return backslashes % 2 == 1;
}

void CsvSplitter::mark_window() {
  const size_t start = window_ * kWindowBytes;
  const std::string_view window = text_.substr(start, kWindowBytes);
  const char quote = dialect_.quote == CsvDialect::Quote::None ? dialect_.delimiter : '"';
  mark_bytes(window, {dialect_.delimiter, quote, '\r', '\n'}, marks_.data());
  for (size_t word = 0; dialect_.backslash_escapes && word * kWordBits < window.size(); ++word) {
    for (uint64_t left = marks_[word]; left != 0; left &= left - 1) {
      const auto bit = static_cast<size_t>(std::countr_zero(left));
      if (is_escaped(start + word * kWordBits + bit)) marks_[word] &= ~(uint64_t{1} << bit);
    }
  }
}

inline uint64_t CsvSplitter::word_at(size_t start) {
  if (start / kWindowBytes != window_) {
    window_ = start / kWindowBytes;
    mark_window();
  }
  return marks_[start % kWindowBytes / kWordBits];
}

/// Goes on from this position. False if that is behind the text.
bool CsvSplitter::load_marks(size_t from) {
  word_start_ = from - from % kWordBits;
  word_ = from < text_.size() ? word_at(word_start_) & ~uint64_t{0} << from % kWordBits : 0;
  return from < text_.size();
}

inline size_t CsvSplitter::next_mark() {
  while (word_ == 0) {
    if (!load_marks(word_start_ + kWordBits)) return text_.size();
  }
  const size_t at = word_start_ + static_cast<size_t>(std::countr_zero(word_));
  word_ &= word_ - 1;
  return at;
}

inline void CsvSplitter::add_cell(size_t begin, size_t end, CsvCell::Quoting quoting) {
  if (cell_count_ == cells_.size()) [[unlikely]] {
    if (cell_count_ > kMostCells) return;
    cells_.emplace_back();
  }
  CsvCell& cell = cells_[cell_count_++];
  cell.text = {text_.data() + begin, end - begin};
  cell.quoting = quoting;
}

/// `at` is a line end or the end of the text.
inline CsvSplitter::Found CsvSplitter::end_row(size_t at, Found found) {
  size_t end = at + 1;
  if (at == text_.size() || text_[at] == '\r') {
    if (end >= text_.size() && !complete_) return Found::Nothing;
    if (end < text_.size() && text_[end] == '\n') {
      next_mark();
      ++end;
    }
    end = std::min(end, text_.size());
  }
  row_ = {text_.data() + used_, at - used_};
  lines_ = 1 + (may_span_lines_ ? count_line_ends(row_, text_[end - 1] == '\r') : 0);
  used_ = end;
  return found;
}

/// Makes a row with no cells, up to the first line end behind `from`.
CsvSplitter::Found CsvSplitter::end_with_line(size_t from, Found found) {
  cell_count_ = 0;
  found = end_row(std::min(text_.find_first_of("\r\n", from), text_.size()), found);
  load_marks(used_);
  return found;
}

/// Adds the cell at `begin`, whose first mark is `at`, and moves that to what ends the cell.
inline void CsvSplitter::take_unquoted(size_t& at, size_t begin) {
  while (at < text_.size() && text_[at] == '"') at = next_mark();
  add_cell(begin, at, CsvCell::Quoting::None);
}

/// The same for a cell whose quote has turned out not to close at its end.
CsvSplitter::Found CsvSplitter::take_stray(size_t& at, size_t begin, size_t quote, Found fault) {
  if (dialect_.delimiter != '\t') return end_with_line(quote, fault);
  load_marks(quote);
  at = next_mark();
  take_unquoted(at, begin);
  return Found::Row;
}

/// The same for a cell whose quote opens `at`.
inline CsvSplitter::Found CsvSplitter::take_quoted(size_t& at, size_t begin) {
  const size_t opening = at;
  auto quoting = CsvCell::Quoting::Plain;
  while ((at = next_mark()) < text_.size()) {
    if (text_[at] != '"') {
      may_span_lines_ = may_span_lines_ || text_[at] != dialect_.delimiter;
    } else if (at + 1 < text_.size() && text_[at + 1] == '"') {
      quoting = CsvCell::Quoting::WithDoubled;
      next_mark();
    } else {
      break;
    }
  }
  const bool never_closes = at - used_ > kMostRowBytes && dialect_.delimiter == '\t';
  if (at == text_.size() || never_closes) [[unlikely]]
    return complete_ || never_closes ? take_stray(at, begin, opening, Found::UnclosedQuote) : Found::Nothing;
  const size_t closing = at;
  at = next_mark();
  const bool ends_cell = (at == closing + 1 || trim(text_.substr(closing + 1, at - closing - 1)).empty()) &&
                         (at == text_.size() || text_[at] != '"');
  if (!ends_cell) return take_stray(at, begin, opening, Found::TextAfterQuote);
  add_cell(opening + 1, closing, quoting);
  return Found::Row;
}

CsvSplitter::Found CsvSplitter::next() {
  if (used_ == text_.size()) return Found::Nothing;
  cell_count_ = 0;
  may_span_lines_ = dialect_.backslash_escapes;
  if (dialect_.is_comment({text_.begin() + used_, text_.end()})) return end_with_line(used_, Found::Comment);
  for (size_t begin = used_;;) {
    size_t at = next_mark();
    if (at < text_.size() && text_[at] == '"' &&
        (at == begin || trim(text_.substr(begin, at - begin)).empty())) {
      if (const Found found = take_quoted(at, begin); found != Found::Row) return found;
    } else {
      take_unquoted(at, begin);
    }
    if (at == text_.size() || text_[at] != dialect_.delimiter) return end_row(at, Found::Row);
    begin = at + 1;
  }
}

size_t CsvSplitter::next_simple_rows(size_t width, std::span<uint32_t> ends) {
  // All state is in locals, which the compiler can keep in registers.
  const std::string_view text = text_;
  const char delimiter = dialect_.delimiter;
  uint64_t word = word_;
  size_t word_start = word_start_;
  size_t at = 0;
  const auto advance = [&] {
    while (word == 0) {
      word_start += kWordBits;
      if (word_start >= text.size()) return '"';
      word = word_at(word_start);
    }
    at = word_start + static_cast<size_t>(std::countr_zero(word));
    word &= word - 1;
    return text[at];
  };

  size_t used = used_;
  size_t rows = 0;
  for (; ends.size() > width; ends = ends.subspan(width + 1), ++rows) {
    ends[0] = static_cast<uint32_t>(used - 1);
    size_t cell = 1;
    char mark = advance();
    for (; mark == delimiter && cell < width; mark = advance()) ends[cell++] = static_cast<uint32_t>(at);
    ends[cell] = static_cast<uint32_t>(at);
    if (mark == '\r' && text.substr(at).starts_with("\r\n")) mark = advance();
    if (mark != '\n' || cell != width) break;
    used = at + 1;
  }
  used_ = used;
  load_marks(used);
  return rows;
}

}  // namespace storm
