#include "operators/kit/formats/csv_rows.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "operators/kit/files/converters.h"
#include "operators/kit/formats/csv_header.h"

namespace storm {
namespace {

using Found = CsvSplitter::Found;

constexpr size_t kMostBlockCells = 4096;
constexpr std::string_view kIfQuotesAreText = "if the quotes in this file are plain text, set `quote: none`";

Value value_of(std::string_view cell, std::string_view whole_text) {
  const bool has_room = whole_text.end() - cell.begin() >= std::ptrdiff_t{sizeof(Value)};
  return has_room ? Value::of_padded_text(cell.data(), cell.size()) : Value::of_text(cell);
}

BadRecord bad_quotes(Found fault, std::string_view row, Origin origin, const CsvDialect& dialect) {
  const std::string_view cause = fault == Found::UnclosedQuote
                                     ? "a quote is never closed"
                                     : "a quote is not closed at the end of its cell";
  const bool seems_escaped = !dialect.backslash_escapes && row.find("\\\"") != std::string_view::npos;
  return {origin, std::string(row), fmt::format("{}: {}", cause, quote(row)),
          seems_escaped ? "if a backslash escapes a quote in this file, set `escape: backslash`"
                        : fmt::format("put quotes around the whole cell and double those inside it; {}",
                                      kIfQuotesAreText)};
}

/// Whether nine in ten of the lines of the row that are not blank would be rows by themselves, if the quotes
/// that hold its line ends were plain text.
bool spans_whole_rows(std::span<const CsvCell> cells, const CsvLayout& layout) {
  // Of the line so far: its cells, and how many there are up to the last that is not blank.
  size_t count = 0;
  size_t filled = 0;
  size_t lines = 0;
  size_t whole_lines = 0;
  bool spans = false;
  const auto add_cell = [&](bool blank) {
    ++count;
    if (!blank) filled = count;
  };
  const auto end_line = [&] {
    lines += filled > 0 ? 1 : 0;
    whole_lines += filled > 0 && count >= layout.named_cells && filled <= layout.width ? 1 : 0;
    count = filled = 0;
  };
  for (const CsvCell& cell : cells) {
    if (cell.quoting == CsvCell::Quoting::None || cell.text.find_first_of("\r\n") == std::string_view::npos) {
      add_cell(trim(cell.text).empty());
      continue;
    }
    spans = true;
    // Its first and its last piece each have a quote.
    bool blank = false;
    bool in_comment = false;
    for (size_t i = 0; i < cell.text.size(); ++i) {
      const char c = cell.text[i];
      const bool ends_line = c == '\r' || c == '\n';
      if (!ends_line && c != layout.dialect.delimiter) {
        blank = blank && is_space(c);
        continue;
      }
      if (!in_comment) add_cell(blank);
      blank = true;
      if (!ends_line) continue;
      end_line();
      in_comment = layout.dialect.is_comment(cell.text.substr(i + 1));
    }
    add_cell(false);
  }
  end_line();
  return spans && 10 * whole_lines >= 9 * lines;
}

[[noreturn]] void refuse_spanned_rows(const std::string& place, size_t lines) {
  throw RunError(
      fmt::format("{}: a cell in quotes spans {} lines that would each be a whole row; {}, and if this "
                  "is one cell, `quote: double`",
                  place, lines, kIfQuotesAreText));
}

}  // namespace

void refuse_long_csv_row(const Source& source, Origin origin) {
  throw RunError(
      fmt::format("{}: the row is longer than the limit of {} for a field or a row; is a quote left open?",
                  source.place(origin.position()), format_size(CsvSplitter::kMostRowBytes)));
}

CsvRows::CsvRows(CsvLayout layout, bool ignores_extra_cells, TypedRows rows,
                 std::optional<std::string> file_name, std::string encoding, Context& context)
    : layout_(std::move(layout)),
      ignores_extra_cells_(ignores_extra_cells),
      rows_(std::move(rows)),
      encoding_(std::move(encoding)),
      context_(context) {
  const size_t block_rows = std::clamp<size_t>(kMostBlockCells / layout_.width, 1, TypedRows::kMostRows);
  ends_.resize(block_rows * (layout_.width + 1));
  std::string room;
  if (!layout_.names.empty())
    constants_.push_back(
        constant_text_->keep(CsvHeader{layout_.dialect, layout_.spaced, layout_.names}.as_value(room)));
  if (file_name) constants_.push_back(constant_text_->keep(repair_utf8(*file_name)));
}

inline void CsvRows::complete_row(std::string_view row, std::span<Value> values) const {
  if (!layout_.names.empty()) values[layout_.columns.size()] = Value::of_text(row);
  std::ranges::copy(constants_, values.last(constants_.size()).begin());
}

size_t CsvRows::emit(std::string_view text, bool complete, Source& source, Emitter& stream) {
  text_ = text;
  if (!constants_.empty()) stream.text().share(constant_text_, 0);
  first_ = source.take(0);
  line_ = 0;
  const bool all_utf8 = is_utf8(complete ? text : text.substr(0, text.find_last_of("\r\n") + 1));
  const CsvDialect& dialect = layout_.dialect;
  const bool may_be_simple = all_utf8 && text.size() <= CsvSplitter::kMostRowBytes && !layout_.spaced &&
                             !dialect.has_escapes({text});
  CsvSplitter splitter(text, dialect, complete);
  for (Found found = Found::Row; found != Found::Nothing;) {
    while (may_be_simple && emit_simple_rows(splitter, stream)) {
    }
    // The rows behind one that is not simple are likely no simpler.
    for (size_t i = 0; i < TypedRows::kMostRows && (found = splitter.next()) != Found::Nothing; ++i) {
      if (splitter.row().size() > CsvSplitter::kMostRowBytes) refuse_long_csv_row(source, first_.plus(line_));
      if (splitter.cells().size() > CsvSplitter::kMostCells)
        refuse_wide_csv_row(source.place(first_.plus(line_).position()));
      if (splitter.lines() > 1 && dialect.quote == CsvDialect::Quote::Presumed &&
          spans_whole_rows(splitter.cells(), layout_))
        refuse_spanned_rows(source.place(first_.plus(line_).position()), splitter.lines());
      if (found != Found::Comment) take_row(splitter, found, all_utf8, stream);
      line_ += static_cast<uint32_t>(splitter.lines());
    }
    rows_.emit(stream, first_);
  }
  source.take(line_);
  totals_.see(text.substr(0, splitter.used()), first_, line_, dialect);
  return splitter.used();
}

bool CsvRows::has_sound_cells(const CsvSplitter& splitter) const {
  const std::span<const CsvCell> cells = splitter.cells();
  return cells.size() >= layout_.least_cells && !has_extra(cells, layout_.named_cells) &&
         (splitter.lines() == 1 || layout_.dialect.quote != CsvDialect::Quote::Presumed ||
          !spans_whole_rows(cells, layout_));
}

std::optional<size_t> CsvRows::guess_first_row(std::string_view text) const {
  constexpr size_t kMostLines = 64;
  constexpr size_t kTellingRows = 3;
  for (size_t line = 0, at = 0; line < kMostLines && at < text.size(); ++line) {
    CsvSplitter splitter(text.substr(at), layout_.dialect, false);
    const auto is_sound = [&](Found found) {
      // The end of a cell in quotes looks like text with a quote in it.
      const auto has_quote = [&](const CsvCell& cell) {
        return cell.quoting == CsvCell::Quoting::None && cell.text.ends_with('"') &&
               layout_.dialect.quote != CsvDialect::Quote::None;
      };
      return found == Found::Nothing || found == Found::Comment ||
             (found == Found::Row && std::ranges::none_of(splitter.cells(), has_quote) &&
              (are_blank(splitter.cells()) || has_sound_cells(splitter)));
    };
    size_t rows = 0;
    while (rows < kTellingRows && is_sound(splitter.next())) ++rows;
    if (rows == kTellingRows) return at;
    at = std::min(text.find('\n', at), text.size()) + 1;
  }
  return std::nullopt;
}

std::optional<size_t> CsvRows::emit_sound_rows(std::string_view text, size_t most_rows, Emitter& stream) {
  text_ = text;
  const bool may_be_simple = most_rows > 1 && !layout_.spaced && !layout_.dialect.has_escapes({text});
  CsvSplitter splitter(text, layout_.dialect, false);
  for (Found found = Found::Row; found != Found::Nothing && most_rows > 0; rows_.emit(stream, first_)) {
    while (may_be_simple && emit_simple_rows(splitter, stream)) {
    }
    for (; !rows_.is_full() && most_rows > 0 && (found = splitter.next()) != Found::Nothing; --most_rows) {
      if (found != Found::Comment && found != Found::Row) return std::nullopt;
      if (found == Found::Row && !are_blank(splitter.cells())) {
        if (!has_sound_cells(splitter) || without_byte_order_mark(splitter.row()) == layout_.header)
          return std::nullopt;
        read_cells(splitter.cells(), stream.text());
        complete_row(splitter.row(), rows_.next());
        if (!rows_.keep(line_, stream.text())) return std::nullopt;
      }
      line_ += static_cast<uint32_t>(splitter.lines());
    }
  }
  return splitter.used();
}

std::optional<ParsedBlock> CsvRows::emit_block(const TextBlock& block, Emitter& stream) {
  const std::string_view text = block.text.substr(0, block.text.rfind('\n') + 1);
  if (!is_utf8(text)) return std::nullopt;
  const size_t begin = block.begins_record ? 0 : guess_first_row(text.substr(0, block.length)).value_or(0);
  if (!constants_.empty()) stream.text().share(constant_text_, 0);
  const std::optional<size_t> used =
      emit_sound_rows(text.substr(begin, block.length - begin), SIZE_MAX, stream);
  if (!used) return std::nullopt;
  size_t end = begin + *used;
  if (end < block.length) end += emit_sound_rows(text.substr(end), 1, stream).value_or(0);
  if (end < block.length || text[end - 1] != '\n') return std::nullopt;
  return ParsedBlock{begin, end, line_};
}

inline bool CsvRows::is_plainly_data(std::string_view simple_row) const {
  const auto is_filler = [&](char c) { return c == layout_.dialect.delimiter || is_space(c); };
  if (simple_row.empty() || has_short_prefix(simple_row, kByteOrderMark)) return false;
  if (is_filler(simple_row[0])) return !std::ranges::all_of(simple_row, is_filler);
  return simple_row[0] != layout_.header[0] || simple_row != layout_.header;
}

bool CsvRows::emit_simple_rows(CsvSplitter& splitter, Emitter& stream) {
  const size_t start = splitter.used();
  const size_t stride = layout_.width + 1;
  const size_t count = splitter.next_simple_rows(layout_.width, ends_);
  const std::string_view text = text_;
  const uint32_t* const ends = ends_.data();
  const auto between = [&](uint32_t before, uint32_t end) {
    return std::string_view(text.data() + uint32_t{before + 1}, text.data() + end);
  };
  bool sound = count > 0;
  for (size_t row = 0; sound && row < count; ++row) {
    sound = is_plainly_data(between(ends[row * stride], ends[row * stride + stride - 1]));
  }
  for (size_t row = 0; sound && !layout_.dialect.comment.empty() && row < count; ++row) {
    sound = !layout_.dialect.is_comment(between(ends[row * stride], ends[row * stride + stride - 1]));
  }
  for (size_t cell = layout_.named_cells; !ignores_extra_cells_ && cell < layout_.width; ++cell) {
    for (size_t at = cell; sound && at < count * stride; at += stride) {
      sound = ends[at] + 1 == ends[at + 1] || trim(between(ends[at], ends[at + 1])).empty();
    }
  }
  const std::span<Value> values = rows_.next_rows(count);
  const size_t width = rows_.next().size();
  for (size_t row = 0; !constants_.empty() && row < count; ++row)
    complete_row(between(ends[row * stride], ends[row * stride + stride - 1]),
                 values.subspan(row * width, width));
  for (size_t field = 0; field < layout_.columns.size(); ++field) {
    for (size_t row = 0, cell = layout_.columns[field]; row < count; ++row, cell += stride) {
      values[row * width + field] = value_of(between(ends[cell], ends[cell + 1]), text);
    }
  }
  if (!sound || !rows_.keep_all(count, line_, stream.text())) {
    splitter.go_back_to(start);
    return false;
  }
  line_ += static_cast<uint32_t>(count);
  rows_.emit(stream, first_);
  return true;
}

void CsvRows::take_row(const CsvSplitter& splitter, Found found, bool known_utf8, Emitter& stream) {
  const std::string_view row = splitter.row();
  const Origin origin = first_.plus(line_);
  if (!known_utf8 && !is_utf8(row)) {
    context_.reject(undecodable(origin, row, encoding_));
  } else if (found != Found::Row) {
    context_.reject(bad_quotes(found, row, origin, layout_.dialect));
  } else if (proves_data(splitter, origin)) {
    read_cells(splitter.cells(), stream.text());
    complete_row(row, rows_.next());
    if (!rows_.keep(line_, stream.text())) context_.reject(rows_.misfit(origin, row));
  }
}

bool CsvRows::proves_data(const CsvSplitter& splitter, Origin origin) {
  const std::span<const CsvCell> cells = splitter.cells();
  if (are_blank(cells)) return false;
  const std::string_view row = without_byte_order_mark(splitter.row());
  // In a file of one column, the column's name may well be a value too.
  if (row == layout_.header && cells.size() > 1) {
    context_.note("header", context_.place_of(origin) + "passing over a repeat of the header");
    return false;
  }
  if (cells.size() >= layout_.least_cells && !has_extra(cells, layout_.named_cells)) return true;
  context_.reject(wrong_width(splitter, origin));
  return false;
}

inline bool CsvRows::has_extra(std::span<const CsvCell> cells, size_t from) const {
  return cells.size() > from && !ignores_extra_cells_ && !are_blank(cells.subspan(from));
}

BadRecord CsvRows::wrong_width(const CsvSplitter& splitter, Origin origin) const {
  const std::span<const CsvCell> cells = splitter.cells();
  const std::string row = quote(without_byte_order_mark(splitter.row()));
  const auto instead_of = [&](size_t width) {
    return fmt::format("the row has {} instead of {}: {}", count_of(cells.size(), "cell"), width, row);
  };
  BadRecord bad{origin, std::string(splitter.row())};
  if (cells.size() < layout_.least_cells) {
    bad.cause = instead_of(layout_.least_cells);
    CsvDialect unquoted = layout_.dialect;
    unquoted.quote = CsvDialect::Quote::None;
    CsvSplitter again(splitter.row(), unquoted, true);
    if (again.next() == Found::Row && again.cells().size() == layout_.width) bad.remedy = kIfQuotesAreText;
    return bad;
  }
  bad.cause = has_extra(cells, layout_.width) ? instead_of(layout_.width)
                                              : "the row has a cell under a last column with no name: " + row;
  bad.remedy =
      fmt::format("put quotes around a cell that holds {}; leave out such cells with `extra-cells: ignore`",
                  quote({&layout_.dialect.delimiter, 1}));
  return bad;
}

void CsvRows::read_cells(std::span<const CsvCell> cells, TextStore& store) {
  const bool trims = layout_.spaced && are_spaced(cells);
  Value* value = rows_.next().data();
  for (const size_t column : layout_.columns) {
    CsvCell cell = cells[column];
    if (trims && cell.quoting == CsvCell::Quoting::None) cell.text = trim(cell.text);
    *value++ = layout_.dialect.has_escapes(cell) ? store.keep(layout_.dialect.unescaped(cell))
                                                 : value_of(cell.text, text_);
  }
}

}  // namespace storm
