#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "operators/kit/formats/csv_layout.h"
#include "operators/kit/types/conversion.h"
#include "operators/kit/types/numbers.h"
#include "tests/fuzz/targets.h"

namespace storm::fuzz {
namespace {

/// The rows as plain CSV with every cell in quotes. A faulty row or a comment has no cells, and so is written
/// as one empty cell.
std::string requoted(std::string_view text, size_t piece_size, const CsvDialect& dialect) {
  std::string rows;
  for (size_t arrived = 0; !text.empty();) {
    arrived = std::min(text.size(), arrived + piece_size);
    CsvSplitter splitter(text.substr(0, arrived), dialect, arrived == text.size());
    while (splitter.next() != CsvSplitter::Found::Nothing) {
      rows += '"';
      for (const CsvCell& cell : splitter.cells()) {
        if (&cell != splitter.cells().data()) rows += "\",\"";
        for (const char c : dialect.unescaped(cell)) rows.append(c == '"' ? 2 : 1, c);
      }
      rows += "\"\n";
    }
    text.remove_prefix(splitter.used());
    arrived -= splitter.used();
  }
  return rows;
}

void check_simple_rows(std::string_view text, size_t width, CsvDialect dialect) {
  constexpr size_t kRowsAtOnce = 3;
  std::vector<uint32_t> ends(kRowsAtOnce * (width + 1));
  dialect.comment.clear();
  CsvSplitter tuned(text, dialect, true);
  CsvSplitter plain(text, dialect, true);
  for (auto found = CsvSplitter::Found::Row; found != CsvSplitter::Found::Nothing;) {
    const size_t rows = tuned.next_simple_rows(width, ends);
    for (size_t row = 0; row < rows; ++row) {
      require(plain.next() == CsvSplitter::Found::Row && plain.cells().size() == width,
              "a simple row is one");
      for (size_t cell = 0, end = row * (width + 1); cell < width; ++cell, ++end) {
        const uint32_t begin = ends[end] + 1;
        require_same(text.substr(begin, ends[end + 1] - begin), plain.cells()[cell].text,
                     "the faster way gives the same cells");
      }
    }
    found = tuned.next();
    require(plain.next() == found && plain.used() == tuned.used(), "both ways go on from the same place");
  }
}

/// What the search finds and where the data begins, or else why it fails.
std::string layout_of(std::string_view text, size_t piece_size, const CsvWishes& wishes) {
  CsvLayoutSearch search(wishes, "in.csv");
  try {
    for (size_t used = 0, arrived = 0; arrived < text.size();) {
      arrived = std::min(text.size(), arrived + piece_size);
      std::string_view rest = text.substr(used, arrived - used);
      const std::optional<CsvLayout> layout = search.advance(rest, arrived == text.size());
      used = arrived - rest.size();
      if (!layout) continue;
      require(std::ranges::max(layout->columns) < layout->least_cells, "each row has the wanted columns");
      return fmt::format("[{}] of {} to {} split at {}, from byte {} on line {}",
                         fmt::join(layout->columns, " "), layout->least_cells, layout->width,
                         layout->dialect.delimiter, used, search.lines());
    }
    return "no rows";
  } catch (const RunError& error) {
    require(is_utf8(error.what()), "a message is UTF-8");
    return error.what();
  }
}

void check_types(const std::string& cell, const Notation& notation) {
  TextStore store;
  const Value text = Value::of_text(cell);
  for (const FieldType type : {FieldType::Int, FieldType::Float, FieldType::Bool, FieldType::Time}) {
    std::string currency;
    const std::optional<Value> typed = convert(text, type, notation, store, currency);
    require(typed || !explain_misfit(text, type, notation).cause.empty(), "a cell fits or has a cause");
    if (Value quick = text; type == FieldType::Int && convert_short_digits(quick))
      require_same(to_text(quick), typed ? to_text(*typed) : "nothing", "the faster way gives the same int");
  }
}

}  // namespace

/// Two bytes choose a csv-reader's options and the size of the pieces in which the rest arrives.
void csv(std::string_view input) {
  static const std::array<CsvWishes, 4> kWishes = {
      {{",;\t|", {"a"}}, {",;\t|", {"b", "A"}}, {",;\t|", {}, {0, 1}}, {";", {}, {1}}}};
  const size_t choice = take_choice(input);
  const size_t pieces = take_choice(input);
  const size_t piece_size = 1 + pieces % 64;
  CsvWishes wishes = kWishes[choice % kWishes.size()];
  wishes.skipped_lines = pieces / 64;
  wishes.dialect = {.delimiter = (choice & 4U) == 0 ? ',' : '\t',
                    .quote = (choice & 8U) == 0 ? CsvDialect::Quote::Presumed : CsvDialect::Quote::None,
                    .backslash_escapes = (choice & 16U) != 0,
                    .comment = (choice & 32U) == 0 ? "" : "//"};

  const std::string rows = requoted(input, input.size(), wishes.dialect);
  require_same(requoted(input, piece_size, wishes.dialect), rows, "the pieces do not matter to the splitter");
  require_same(requoted(rows, rows.size(), {}), rows, "cells are read as they were written");
  check_simple_rows(input, 1 + choice % 3, wishes.dialect);
  require_same(layout_of(input, piece_size, wishes), layout_of(input, input.size(), wishes),
               "the pieces do not matter to the layout");

  CsvSplitter first_row(input, {';'}, true);
  if (first_row.next() != CsvSplitter::Found::Row) return;
  check_types(repair_utf8(CsvDialect().unescaped(first_row.cells().front())),
              {.decimal = choice < 128 ? '.' : ','});
}

}  // namespace storm::fuzz
