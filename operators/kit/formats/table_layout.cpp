#include "operators/kit/formats/table_layout.h"

#include <utility>

#include "engine/base/text.h"

namespace storm {
namespace {

/// One very long cell is left to stick out.
constexpr size_t kWidestColumn = 80;

struct Cell {
  size_t column;
  std::string_view text;
  bool to_right;
  bool ends_line;
};

template <typename Visit>
void for_each_cell(std::string_view lines, Visit visit) {
  for (size_t column = 0; !lines.empty();) {
    const size_t end = lines.find_first_of("\t\n");
    const Cell cell{column, lines.substr(1, end - 1), lines.front() == '>', lines[end] == '\n'};
    visit(cell);
    column = cell.ends_line ? 0 : column + 1;
    lines.remove_prefix(end + 1);
  }
}

}  // namespace

std::string TableLayout::align(std::string_view header, std::string_view lines) {
  if (!header.empty()) columns_.clear();
  measure(header);
  measure(lines);
  std::string out;
  append_aligned(out, header, true);
  append_aligned(out, lines, false);
  return out;
}

void TableLayout::measure(std::string_view lines) {
  for_each_cell(lines, [&](const Cell& cell) {
    if (cell.column == columns_.size()) columns_.emplace_back();
    Column& column = columns_[cell.column];
    column.width = std::max(column.width, std::min(display_width(cell.text), kWidestColumn));
    column.has_numbers = column.has_numbers || cell.to_right;
  });
}

void TableLayout::append_aligned(std::string& out, std::string_view lines, bool is_header) const {
  size_t owed = 0;  // Spaces are written only once something follows them.
  for_each_cell(lines, [&](const Cell& cell) {
    const Column& column = columns_[cell.column];
    const size_t padding = column.width - std::min(column.width, display_width(cell.text));
    const bool to_right = is_header ? column.has_numbers : cell.to_right;
    if (to_right) owed += padding;
    if (!cell.text.empty()) out.append(std::exchange(owed, 0), ' ').append(cell.text);
    owed = cell.ends_line ? 0 : owed + 2 + (to_right ? 0 : padding);
    if (cell.ends_line) out += '\n';
  });
}

}  // namespace storm
