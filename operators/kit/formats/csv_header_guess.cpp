#include "operators/kit/formats/csv_header_guess.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "engine/base/text.h"
#include "operators/kit/formats/csv_splitter.h"
#include "operators/kit/types/numbers.h"
#include "operators/kit/types/untyped.h"

namespace storm {
namespace {

/// A live input must not wait long for its header. Only a file of one column looks like titles for longer.
constexpr size_t kRowsForTable = 4;
constexpr size_t kRowsForOneColumn = 20;

struct RowShape {
  size_t cells = 0;
  size_t filled = 0;
  /// Up to the last cell that is filled.
  size_t width = 0;
  bool follows_blank_row = false;
  bool has_number = false;
  /// As in `Account:,12345` or `# made today, by hand`.
  bool has_label = false;
};

/// Of the first rows that are not blank. None if the very first is, and nothing if it takes more text to
/// tell.
std::optional<std::vector<RowShape>> first_shapes(std::string_view text, bool complete,
                                                  const CsvDialect& dialect, size_t count) {
  using Found = CsvSplitter::Found;
  std::vector<RowShape> shapes;
  CsvSplitter splitter(text, dialect, complete);
  for (bool blank = false; shapes.size() < count;) {
    const Found found = splitter.next();
    if (found == Found::Nothing) return complete ? std::optional(shapes) : std::nullopt;
    if (found != Found::Row || are_blank(splitter.cells())) {
      if (shapes.empty()) break;
      blank = blank || found == Found::Row;
      continue;
    }
    RowShape& shape = shapes.emplace_back(RowShape{.follows_blank_row = std::exchange(blank, false)});
    for (const CsvCell& cell : splitter.cells()) {
      ++shape.cells;
      if (trim(cell.text).empty()) continue;
      ++shape.filled;
      shape.width = shape.cells;
      shape.has_number = shape.has_number || spells_figure(cell.text);
      shape.has_label =
          shape.has_label || (shape.cells == 1 && (cell.text.starts_with("# ") || cell.text.ends_with(':')));
    }
  }
  return shapes;
}

/// A blank row sets off the first from rows that have none between them.
bool stands_apart(const std::vector<RowShape>& shapes) {
  return shapes.size() > 2 && shapes[1].follows_blank_row && !shapes[2].follows_blank_row;
}

/// The second row looks more like a header than the first.
bool may_be_title(const std::vector<RowShape>& shapes) {
  return shapes.size() > 1 && (shapes[0].has_number || shapes[0].has_label) && !shapes[1].has_number &&
         shapes[1].filled >= shapes[0].filled;
}

/// The first names most of its columns, and at least half of the others fit under it.
bool heads_table(const std::vector<RowShape>& shapes) {
  if (shapes.empty()) return false;
  const RowShape& first = shapes.front();
  const auto fits = [&](const RowShape& row) { return row.cells >= first.width && row.width <= first.width; };
  const auto fitting = static_cast<size_t>(std::count_if(shapes.begin() + 1, shapes.end(), fits));
  return first.width >= 2 && 2 * first.filled >= first.width && 2 * fitting >= shapes.size() - 1;
}

}  // namespace

bool spells_figure(std::string_view cell) {
  if (!is_utf8(cell)) return false;
  const std::string number = split_amount(unpadded(cell)).number;
  return parse_number(plain_number(number, '.').value_or("")) ||
         parse_number(plain_number(number, ',').value_or(""));
}

HeaderGuess guess_header(std::string_view text, bool complete, const CsvDialect& dialect,
                         std::string_view delimiters) {
  using enum HeaderGuess::Verdict;
  HeaderGuess guess{Title};
  size_t widest = 0;
  bool is_one_cell = true;
  for (const char delimiter : delimiters) {
    // A delimiter that the row lacks may open a quote that never closes.
    if (text.substr(0, text.find_first_of("\r\n")).find(delimiter) == std::string_view::npos &&
        !text.starts_with('"'))
      continue;
    const auto shapes = first_shapes(text, complete, dialect.with(delimiter), kRowsForTable);
    if (!shapes) return {NeedsMoreText};
    is_one_cell = is_one_cell && (shapes->empty() || shapes->front().cells == 1);
    if (!heads_table(*shapes) || shapes->front().width <= widest) continue;
    widest = shapes->front().width;
    guess = {may_be_title(*shapes) ? ThisOrNext : Header, delimiter};
  }
  if (guess.verdict != Title || !is_one_cell) return guess;

  for (const char delimiter : delimiters) {
    const auto shapes = first_shapes(text, complete, dialect.with(delimiter), kRowsForOneColumn);
    if (!shapes) return {NeedsMoreText};
    if (shapes->empty()) return {Title};

    const auto is_wide = [](const RowShape& row) { return row.cells > 1; };
    // A table goes on to the end, which a stray delimiter in one value does not.
    const auto wide = std::ranges::find_if(*shapes, is_wide);
    if (stands_apart(*shapes) ||
        (wide != shapes->end() && 2 * std::count_if(wide, shapes->end(), is_wide) > shapes->end() - wide))
      return {Title};
  }
  return {Header, delimiters.front()};
}

}  // namespace storm
