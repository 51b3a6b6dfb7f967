#include "operators/kit/formats/csv_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/config/diagnostics.h"
#include "operators/kit/formats/csv_header_guess.h"
#include "operators/kit/formats/path_tally.h"
#include "operators/kit/text/words.h"
#include "operators/kit/types/untyped.h"

namespace storm {
namespace {

using Found = CsvSplitter::Found;

std::vector<size_t> positions_of(const std::string& name, const std::vector<std::string>& names) {
  std::vector<size_t> positions;
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i] == name) positions.push_back(i);
  }
  return positions;
}

bool has_spaces(const CsvSplitter& row, char delimiter) {
  const bool spaces_before_quotes = row.row().find(std::string{delimiter, '"'}) == std::string_view::npos;
  return spaces_before_quotes && are_spaced(row.cells()) &&
         row.row().find(std::string{delimiter, ' '}) != std::string_view::npos;
}

/// With its line end. Empty if it takes more text to tell.
std::string_view first_line(std::string_view text, bool complete) {
  const size_t at = std::min(text.find_first_of("\r\n"), text.size());
  if (!complete && (at == text.size() || text.substr(at) == "\r")) return {};
  return text.substr(0, at + (text.substr(at).starts_with("\r\n") ? 2 : 1));
}

struct FirstRows {
  /// Each delimiter that gives a sound row, with the shortest row first.
  std::vector<std::pair<char, CsvSplitter>> rows;
  /// With some other, only more text can tell.
  bool undecided = false;
};

FirstRows first_rows(std::string_view text, const CsvWishes& wishes, bool complete) {
  FirstRows first;
  for (const char delimiter : wishes.delimiters) {
    CsvSplitter row(text, wishes.dialect.with(delimiter), complete);
    const Found found = row.next();
    first.undecided = first.undecided || found == Found::Nothing;
    if (found == Found::Row) first.rows.emplace_back(delimiter, std::move(row));
  }
  std::ranges::stable_sort(first.rows, {}, [](const auto& each) { return each.second.used(); });
  return first;
}

/// As any of the delimiters splits it, since decimal commas make `1,5;2,5` look like three cells.
bool has_only_figures(std::string_view row, const CsvWishes& wishes) {
  const auto is_name = [](const CsvCell& cell) {
    return !unpadded(cell.text).empty() && !spells_figure(cell.text);
  };
  return std::ranges::any_of(first_rows(row, wishes, true).rows, [&](const auto& split) {
    return std::ranges::none_of(split.second.cells(), is_name);
  });
}

}  // namespace

CsvLayoutSearch::CsvLayoutSearch(const CsvWishes& wishes, std::string file)
    : wishes_(wishes), file_(std::move(file)) {
  for (const std::string& header : wishes.headers) {
    wanted_.push_back(normalize(unpadded(header)));
    nearest_.missing.push_back(header);
  }
}

/// Those of `skip-rows`, and comments. False if no other line has come.
bool CsvLayoutSearch::skip_lines(std::string_view& text, bool complete) {
  while (lines_ < wishes_.skipped_lines || wishes_.dialect.is_comment(text)) {
    const std::string_view line = first_line(text, complete);
    if (line.empty()) return false;
    text.remove_prefix(line.size());
    ++lines_;
  }
  return !text.empty();
}

std::optional<CsvLayout> CsvLayoutSearch::advance(std::string_view& text, bool complete) {
  const bool has_header = !wanted_.empty() || wishes_.is_open;
  while (skip_lines(text, complete)) {
    std::optional<HeaderGuess> guess;
    if (has_header && wanted_.empty())
      guess = guess_header(text, complete, wishes_.dialect, wishes_.delimiters);
    if (guess && guess->verdict == HeaderGuess::Verdict::NeedsMoreText) return std::nullopt;
    if (guess && guess->verdict == HeaderGuess::Verdict::ThisOrNext) refuse_either(lines_ + 1, lines_ + 2);
    std::vector<CsvLayout> fitting;
    bool blank = false;
    size_t fitting_bytes = 0;
    const auto [rows, undecided] = first_rows(text, wishes_, complete);
    for (const auto& [delimiter, row] : rows) {
      // A header is taken without waiting for the end of a quote that only another delimiter opens.
      if (has_header && !fitting.empty() && row.used() > fitting_bytes) break;
      if (row.cells().size() > CsvSplitter::kMostCells)
        refuse_wide_csv_row(fmt::format("{}:{}", file_, lines_ + 1));
      blank = blank || are_blank(row.cells());
      if (guess && (guess->verdict == HeaderGuess::Verdict::Title || guess->delimiter != delimiter)) continue;
      if (auto layout = has_header ? as_header(row, delimiter) : as_first_row(row, delimiter)) {
        fitting.push_back(std::move(*layout));
        fitting_bytes = row.used();
      }
    }
    if (has_header && !fitting.empty())
      return take_header(*std::ranges::max_element(fitting, {}, &CsvLayout::width), text, complete);
    const std::string_view line = first_line(text, complete);
    if (line.empty() || undecided) return std::nullopt;
    if (!has_header && !blank) return choose(std::move(fitting));
    undecodable_ = undecodable_ || !is_utf8(line) || line.find('\0') != std::string_view::npos;
    for (const auto& [delimiter, row] : rows) note_title(row, delimiter);
    text.remove_prefix(line.size());
    ++lines_;
    if (++searched_lines_ == kMostLines && has_header) fail();
  }
  if (complete && has_header && (!wanted_.empty() || !titles_.empty())) fail();
  return std::nullopt;
}

std::optional<CsvLayout> CsvLayoutSearch::take_header(CsvLayout layout, std::string_view& text,
                                                      bool complete) {
  if (!wanted_.empty()) {
    refuse_data_above(layout);
  } else if (!titles_.empty()) {
    refuse_doubtful_guess(layout);
    guessed_line_ = lines_ + 1;
  }
  CsvSplitter header(text, layout.dialect, complete);
  header.next();
  text.remove_prefix(header.used());
  lines_ += header.lines();
  return layout;
}

void CsvLayoutSearch::name_columns(std::vector<std::string> names, CsvLayout& layout) const {
  std::set<std::string> seen;
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty() && seen.contains("")) names[i] = fmt::format("column {}", i + 1);
    if (seen.insert(names[i]).second) continue;
    throw RunError(
        fmt::format("{}:{}: columns {} and {} are both named {}; rename one, or list the others in `fields`",
                    file_, lines_ + 1, positions_of(names[i], names).front() + 1, i + 1, quote(names[i])));
  }
  layout.names = std::move(names);
}

std::optional<CsvLayout> CsvLayoutSearch::as_header(const CsvSplitter& row, char delimiter) {
  if (wanted_.empty() && has_only_figures(row.row(), wishes_)) {
    throw RunError(fmt::format("{}:{}: the row has only numbers, so it seems to be no header; {}", file_,
                               lines_ + 1, kIfNoHeader));
  }
  const CsvDialect dialect = wishes_.dialect.with(delimiter);
  std::vector<std::string> names;
  std::vector<std::string> folded;
  for (const CsvCell& cell : row.cells()) {
    names.emplace_back(unpadded(repair_utf8(dialect.unescaped(cell))));
    folded.push_back(normalize(names.back()));
  }
  std::vector<std::string> missing;
  for (size_t i = 0; i < wanted_.size(); ++i) {
    if (std::ranges::count(folded, wanted_[i]) == 0) missing.push_back(wishes_.headers[i]);
  }
  if (!missing.empty()) {
    const bool nearer = missing.size() < nearest_.missing.size() ||
                        (missing.size() == nearest_.missing.size() && names.size() > nearest_.names.size() &&
                         (nearest_.names.size() < 2 || nearest_.line == lines_ + 1));
    if (nearer && !are_blank(row.cells())) nearest_ = {lines_ + 1, std::move(names), std::move(missing)};
    return std::nullopt;
  }

  for (const std::string& name : wishes_.taken) {
    if (std::ranges::count(folded, normalize(name)) > 0)
      refuse_taken_name(fmt::format("{}:{}: ", file_, lines_ + 1), name);
  }
  CsvLayout layout{.dialect = dialect,
                   .width = names.size(),
                   .header = std::string(row.row()),
                   .spaced = has_spaces(row, delimiter)};
  for (size_t i = 0; i < wanted_.size(); ++i) {
    std::vector<size_t> columns = positions_of(wishes_.headers[i], names);
    if (columns.empty()) columns = positions_of(wanted_[i], folded);
    if (columns.size() > 1) {
      throw RunError(fmt::format("{}:{}: columns {} and {} are both named {}; rename one", file_, lines_ + 1,
                                 columns[0] + 1, columns[1] + 1, quote(wishes_.headers[i])));
    }
    layout.columns.push_back(columns.front());
  }
  const size_t needed = layout.columns.empty() ? 1 : std::ranges::max(layout.columns) + 1;
  while (names.size() > needed && names.back().empty()) names.pop_back();
  layout.least_cells = layout.named_cells = names.size();
  if (wishes_.wants_whole_rows) name_columns(std::move(names), layout);
  return layout;
}

std::optional<CsvLayout> CsvLayoutSearch::as_first_row(const CsvSplitter& row, char delimiter) const {
  const size_t needed = std::ranges::max(wishes_.positions) + 1;
  if (row.cells().size() < std::max<size_t>(needed, 2)) return std::nullopt;
  const size_t width = row.cells().size();
  return CsvLayout{wishes_.dialect.with(delimiter), wishes_.positions, needed, width, width, "",
                   has_spaces(row, delimiter)};
}

void CsvLayoutSearch::note_title(const CsvSplitter& row, char delimiter) {
  if (are_blank(row.cells())) return;
  Title& title = titles_.emplace_back(Title{delimiter, lines_ + 1, row.lines()});
  for (const CsvCell& cell : row.cells()) title.filled.push_back(!trim(cell.text).empty());
}

bool CsvLayoutSearch::Title::could_be_data(const CsvLayout& layout) const {
  if (filled.size() < layout.least_cells) return false;
  for (size_t extra = layout.width; extra < filled.size(); ++extra) {
    if (filled[extra]) return false;
  }
  return std::ranges::all_of(layout.columns, [&](size_t column) { return filled[column]; });
}

/// One such row may be a title, as in `Report,2026`.
void CsvLayoutSearch::refuse_data_above(const CsvLayout& header) const {
  std::vector<size_t> lines;
  size_t next_line = 0;
  for (const Title& title : titles_) {
    // The search has also tried the later lines of a row as rows.
    if (title.delimiter != header.dialect.delimiter || title.line < next_line) continue;
    next_line = title.line + title.lines;
    if (title.could_be_data(header)) lines.push_back(title.line);
  }
  if (lines.size() < 2) return;
  throw RunError(fmt::format(
      "{}:{}: the header is on line {}, below {} rows that look like data, the first on line {}; move it to "
      "the top, or pass over all that is above it with `skip-rows: {}`",
      file_, lines_ + 1, lines_ + 1, lines.size(), lines.front(), lines_));
}

/// A row that has been taken for a title may be a header that its rows do not fit.
void CsvLayoutSearch::refuse_doubtful_guess(const CsvLayout& header) const {
  const bool has_number = std::ranges::any_of(header.names, spells_figure);
  for (const Title& title : titles_) {
    if (title.delimiter != header.dialect.delimiter) continue;
    const auto filled = static_cast<size_t>(std::ranges::count(title.filled, true));
    const bool is_as_wide = filled >= 2 && 2 * filled >= header.named_cells;
    const bool is_right_above = title.line + title.lines == lines_ + 1;
    if (is_right_above && (is_as_wide || has_number || header.spaced)) refuse_either(title.line, lines_ + 1);
    if (has_number && (is_as_wide || title.filled.size() == header.width))
      refuse_either(title.line, lines_ + 1);
  }
}

void CsvLayoutSearch::refuse_either(size_t line, size_t other) const {
  throw RunError(
      fmt::format("{}:{}: the header may be this line or line {}; pass over all that is above it with "
                  "`skip-rows`, or list the columns in `fields`",
                  file_, line, other));
}

/// Among the ways to split the first row of a file without a header.
CsvLayout CsvLayoutSearch::choose(std::vector<CsvLayout> fitting) const {
  const size_t needed = std::ranges::max(wishes_.positions) + 1;
  if (fitting.empty())
    return {wishes_.dialect.with(wishes_.delimiters.front()), wishes_.positions, needed, needed, needed};
  if (std::ranges::count(fitting, needed, &CsvLayout::width) > 0)
    std::erase_if(fitting, [&](const CsvLayout& layout) { return layout.width != needed; });
  if (fitting.size() > 1) {
    throw RunError(fmt::format("{}:{}: the row can be split at {} or at {}; say which with `delimiter`",
                               file_, lines_ + 1, quote({&fitting[0].dialect.delimiter, 1}),
                               quote({&fitting[1].dialect.delimiter, 1})));
  }
  return fitting.front();
}

void CsvLayoutSearch::fail() const {
  if (wanted_.empty())
    throw RunError(
        fmt::format("{}: no row is a header that the rows below it fit; list the columns in `fields`, or "
                    "name the `delimiter`",
                    file_));
  const std::vector<std::string> missing = collect(nearest_.missing, quote);
  const std::string lack = fmt::format("{} {}", missing.size() == 1 ? "column" : "columns", join(missing));
  const std::string skipped =
      wishes_.skipped_lines == 0
          ? ""
          : fmt::format(" behind the {} of `skip-rows`", count_of(wishes_.skipped_lines, "line"));
  if (nearest_.line == 0)
    throw RunError(fmt::format("{}: it has no header row with the {}{}", file_, lack, skipped));
  std::string hint = suggest(nearest_.missing.front(), nearest_.names);
  if (undecodable_) {
    hint = "the text is not UTF-8, so name the file's encoding with --encoding";
  } else if (missing.size() == wanted_.size()) {
    hint += "; if the file has no header set `header: false`, and for an unusual one `delimiter`";
  }
  throw RunError(fmt::format(
      "{}:{}: no row{}{} is a header with all {}; this one lacks the {}; {}", file_, nearest_.line,
      searched_lines_ == kMostLines ? fmt::format(" in the first {} lines", kMostLines) : "", skipped,
      wishes_.is_open ? "the fields that the topology names" : "of `fields`", lack, printable(hint)));
}

}  // namespace storm
