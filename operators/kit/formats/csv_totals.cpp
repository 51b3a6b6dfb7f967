#include "operators/kit/formats/csv_totals.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/base/text.h"

namespace storm {
namespace {

bool is_label_of_totals(std::string_view label) {
  constexpr std::array<std::string_view, 4> kLabels = {"total", "totals", "grand total", "sum"};
  if (label.ends_with(':')) label.remove_suffix(1);
  return std::ranges::count(kLabels, ascii_lower(label)) > 0;
}

uint64_t count_csv_lines(std::string_view text) {
  const char end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  return static_cast<uint64_t>(std::ranges::count(text, end)) + (text.ends_with(end) ? 0 : 1);
}

}  // namespace

void CsvTotals::see(std::string_view rows, Origin first, uint64_t lines, const CsvDialect& dialect) {
  const std::string filler = std::string(" \t\r\n\"") + dialect.delimiter;
  const size_t last = rows.find_last_not_of(filler);
  if (last == std::string_view::npos) return;
  const std::string_view tail = rows.substr(rows.find_last_of("\r\n", last) + 1);
  const std::string_view cells = tail.substr(tail.find_first_not_of(filler));
  const size_t end = cells.find_first_of(std::string("\r\n\"") + dialect.delimiter);
  const std::string_view label = trim(cells.substr(0, end));
  const bool has_figures = std::ranges::any_of(cells, is_digit);
  last_.reset();
  if (has_figures && is_label_of_totals(label) && !dialect.is_comment(tail))
    last_ = Row{first.plus(lines - std::min(lines, count_csv_lines(tail))), std::string(label)};
}

void CsvTotals::point_out(Context& context) const {
  if (!last_) return;
  context.note("totals",
               fmt::format("{}the last row, {}, looks like the totals of the others, but is read as "
                           "one of them; to leave it out, use a filter or `comment`",
                           context.place_of(last_->origin), quote(last_->label)));
}

}  // namespace storm
