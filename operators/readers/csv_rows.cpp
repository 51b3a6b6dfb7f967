#include "operators/readers/csv_rows.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/data/errors.h"
#include "engine/data/text.h"
#include "operators/readers/converters.h"

namespace storm {
namespace {

using Found = CsvSplitter::Found;

constexpr size_t kMostBlockCells = 4096;

Value value_of(std::string_view cell, std::string_view whole_text) {
  const bool has_room = whole_text.end() - cell.begin() >= std::ptrdiff_t{sizeof(Value)};
  return has_room ? Value::of_padded_text(cell.data(), cell.size()) : Value::of_text(cell);
}

BadRecord bad_quotes(Found fault, std::string_view row, Origin origin) {
  const std::string_view cause = fault == Found::UnclosedQuote
                                     ? "a quote is never closed"
                                     : "a quote is not closed at the end of its cell";
  return {origin, std::string(row), fmt::format("{}: {}", cause, quote(row)),
          "put quotes around the whole cell and double those inside it"};
}

}  // namespace

void refuse_long_csv_row(const Source& source, Origin origin) {
  throw RunError(
      fmt::format("{}: the row is longer than the limit of {} for a field or a row; is a quote left open?",
                  source.place(origin.position()), format_size(kMostCsvRowBytes)));
}

CsvRows::CsvRows(CsvLayout layout, Typing typing, std::string encoding, Context& context)
    : layout_(std::move(layout)),
      rows_(std::move(typing)),
      encoding_(std::move(encoding)),
      context_(context) {
  const size_t block_rows = std::clamp<size_t>(kMostBlockCells / layout_.most_cells, 1, TypedRows::kMostRows);
  ends_.resize(block_rows * (layout_.most_cells + 1));
}

size_t CsvRows::emit(std::string_view text, bool complete, Source& source, Emitter& stream) {
  text_ = text;
  first_ = source.take(0);
  line_ = 0;
  const bool all_utf8 = is_utf8(complete ? text : text.substr(0, text.find_last_of("\r\n") + 1));
  const bool may_be_simple = all_utf8 && text.size() <= kMostCsvRowBytes && !layout_.spaced;
  CsvSplitter splitter(text, layout_.delimiter, complete);
  for (Found found = Found::Row; found != Found::Nothing;) {
    while (may_be_simple && emit_simple_rows(splitter, stream)) {
    }
    // The rows behind one that is not simple are likely no simpler.
    for (size_t i = 0; i < TypedRows::kMostRows && (found = splitter.next()) != Found::Nothing; ++i) {
      if (splitter.row().size() > kMostCsvRowBytes) refuse_long_csv_row(source, first_.plus(line_));
      if (splitter.cells().size() > CsvSplitter::kMostCells)
        refuse_wide_csv_row(source.place(first_.plus(line_).position()));
      take_row(splitter, found, all_utf8, stream);
      line_ += static_cast<uint32_t>(splitter.lines());
    }
    rows_.emit(stream, first_);
  }
  source.take(line_);
  return splitter.used();
}

inline bool CsvRows::is_plainly_data(std::string_view simple_row) const {
  const auto is_filler = [&](char c) { return c == layout_.delimiter || is_space(c); };
  if (simple_row.empty() || simple_row.starts_with(kByteOrderMark)) return false;
  if (is_filler(simple_row[0])) return !std::ranges::all_of(simple_row, is_filler);
  return simple_row[0] != layout_.header[0] || simple_row != layout_.header;
}

bool CsvRows::emit_simple_rows(CsvSplitter& splitter, Emitter& stream) {
  const size_t start = splitter.used();
  const size_t stride = layout_.most_cells + 1;
  const size_t count = splitter.next_simple_rows(layout_.most_cells, ends_);
  const std::string_view text = text_;
  const uint32_t* const ends = ends_.data();
  const auto between = [&](uint32_t before, uint32_t end) {
    return std::string_view(text.data() + uint32_t{before + 1}, text.data() + end);
  };
  bool sound = count > 0;
  for (size_t row = 0; sound && row < count; ++row) {
    sound = is_plainly_data(between(ends[row * stride], ends[row * stride + stride - 1]));
  }
  const std::span<Value> values = rows_.next_rows(count);
  const size_t width = layout_.columns.size();
  for (size_t field = 0; field < width; ++field) {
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
    context_.reject(bad_quotes(found, row, origin));
  } else if (proves_data(splitter, origin)) {
    read_cells(splitter.cells(), stream.text());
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
  const bool too_many = cells.size() > layout_.most_cells && !are_blank(cells.subspan(layout_.most_cells));
  if (!too_many && cells.size() >= layout_.least_cells) return true;
  context_.reject({origin, std::string(splitter.row()),
                   fmt::format("the row has {} instead of {}: {}", count_of(cells.size(), "cell"),
                               too_many ? layout_.most_cells : layout_.least_cells, quote(row)),
                   too_many ? "put quotes around a cell that holds " + quote({&layout_.delimiter, 1}) : ""});
  return false;
}

void CsvRows::read_cells(std::span<const CsvCell> cells, TextStore& store) {
  const bool trims = layout_.spaced && are_spaced(cells);
  Value* value = rows_.next().data();
  for (const size_t column : layout_.columns) {
    const CsvCell& cell = cells[column];
    *value++ =
        cell.quoting == CsvCell::Quoting::WithDoubled
            ? store.keep(cell.unescaped())
            : value_of(trims && cell.quoting == CsvCell::Quoting::None ? trim(cell.text) : cell.text, text_);
  }
}

}  // namespace storm
