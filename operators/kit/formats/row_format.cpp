#include "operators/kit/formats/row_format.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/api/window.h"
#include "engine/base/text.h"
#include "engine/tuple/json_text.h"
#include "operators/kit/formats/decimals.h"
#include "operators/kit/formats/plain_cells.h"
#include "operators/kit/types/numbers.h"
#include "operators/kit/types/untyped.h"

namespace storm {
namespace {

/// Appends the text, calling `escape` in place of each character that `needs_escape`.
template <typename Test, typename Escape>
void append_escaped(std::string& out, std::string_view text, Test needs_escape, Escape escape) {
  while (true) {
    const auto plain = static_cast<size_t>(std::ranges::find_if(text, needs_escape) - text.begin());
    out += text.substr(0, plain);
    if (plain == text.size()) return;
    escape(text[plain]);
    text.remove_prefix(plain + 1);
  }
}

char escape_letter(char c) {
  if (c == '\t') return 't';
  if (c == '\n') return 'n';
  return c == '\r' ? 'r' : c;
}

void append_tsv(std::string& out, std::string_view text) {
  append_escaped(
      out, text, [](char c) { return c == '\t' || c == '\n' || c == '\r' || c == '\\'; },
      [&](char c) { out += {'\\', escape_letter(c)}; });
}

constexpr bool begins_formula(char c) {
  return c == '=' || c == '+' || c == '-' || c == '@' || c == '\t' || c == '\r';
}

/// Whether a spreadsheet would run this text.
bool looks_like_formula(std::string_view text) {
  if (text.empty() || !begins_formula(text.front()) || parse_number(text)) return false;
  const bool has_decimal_comma = text.front() == '-' &&
                                 text.find_first_not_of("0123456789,.", 1) == std::string_view::npos &&
                                 plain_number(text, ',');
  return !has_decimal_comma;
}

void append_csv(std::string& out, std::string_view text, bool raw) {
  const bool quoted =
      std::ranges::any_of(text, [](char c) { return c == ',' || c == '"' || c == '\n' || c == '\r'; });
  if (quoted) out += '"';
  if (!raw && looks_like_formula(text)) out += '\'';
  if (!quoted) {
    out += text;
    return;
  }
  append_escaped(out, text, [](char c) { return c == '"'; }, [&](char /*quote*/) { out += "\"\""; });
  out += '"';
}

bool is_rounded(const Value& value, const PrintedField& field) {
  if (!field.decimals) return false;
  if (value.is_number()) return std::isfinite(value.as_number());
  return may_hold_untyped_text(field.type) && spells_number(value);
}

}  // namespace

std::string format_local_time(const Value& time, const std::optional<Zone>& clock) {
  if (!clock || !is_time(time)) return format_time(time.as_int());
  return format_time(time.as_int(), static_cast<int>(clock->offset_at(time.as_int()) / 1000));
}

RowFormat::RowFormat(Format format, std::vector<PrintedField> fields, bool raw)
    : format_(format), fields_(std::move(fields)), raw_(raw) {
  for (PrintedField& field : fields_) {
    if (!field.zone.empty()) field.clock = Zone::named(field.zone);
    std::string lead;
    if (!leads_.empty()) lead += format == Format::Csv || format == Format::Json ? ',' : '\t';
    if (format == Format::Json) {
      if (leads_.empty()) lead += '{';
      append_json_string(lead, field.name);
      lead += ':';
    }
    Lead& added = leads_.emplace_back(Lead{std::move(lead)});
    added.plain = format != Format::Table && !field.decimals && added.text.size() <= added.padded.size() &&
                  (format != Format::Csv || (field.type != FieldType::Time && fields_.size() > 1));
    added.text.copy(added.padded.data(), added.padded.size());
  }
}

std::string RowFormat::header() const {
  std::string line;
  if (format_ != Format::Table && format_ != Format::Csv) return line;
  for (size_t i = 0; i < fields_.size(); ++i) {
    line += leads_[i].text;
    append_cell(line, Value::of_text(fields_[i].name), {});
  }
  return line + '\n';
}

bool RowFormat::would_write(std::string_view cells, size_t count) const {
  if (format_ != Format::Csv || cells.find('"') != std::string_view::npos) return false;
  for (const char* at = cells.begin();; ++at, --count) {
    const char* end = find_nearby(at, cells.end(), ',');
    if (!raw_ && looks_like_formula({at, end})) return false;
    if (end == cells.end()) return count == 1;
    at = end;
  }
}

void RowFormat::append(std::string& out, std::span<const Value* const> columns, size_t row,
                       size_t first) const {
  append_rows(out, columns, row, row + 1, first);
}

void RowFormat::append_all(std::string& out, std::span<const Value* const> columns, size_t rows) const {
  append_rows(out, columns, 0, rows, 0);
}

void RowFormat::append_rows(std::string& out, std::span<const Value* const> columns, size_t begin, size_t end,
                            size_t first) const {
  const PlainCells cells(format_);
  const std::span<const Lead> leads = leads_;
  const bool is_json = format_ == Format::Json;
  std::array<char, 8 * PlainCells::kMostBytes> gathered;
  const char* const full = gathered.end() - 2 * PlainCells::kMostBytes;
  char* at = gathered.data();
  const auto hand_over = [&] {
    out.append(gathered.data(), static_cast<size_t>(std::exchange(at, gathered.data()) - gathered.data()));
  };
  for (size_t row = begin; row < end; ++row) {
    for (size_t i = first; i < leads.size(); ++i) {
      if (at > full) hand_over();
      const Lead& lead = leads[i];
      std::memcpy(at, lead.padded.data(), lead.padded.size());
      if (char* behind = lead.plain ? cells.write(at + lead.text.size(), columns[i][row]) : nullptr) {
        at = behind;
        continue;
      }
      hand_over();
      const size_t start = (out += lead.text).size();
      append_cell(out, columns[i][row], fields_[i]);
      // Readers of CSV pass over an empty line.
      if (format_ == Format::Csv && leads.size() == 1 && out.size() == start) out += "\"\"";
    }
    if (is_json) *at++ = '}';
    *at++ = '\n';
    if (at > full) hand_over();
  }
  hand_over();
}

void RowFormat::append_cell(std::string& out, const Value& value, const PrintedField& field) const {
  const bool for_people = format_ == Format::Table || format_ == Format::Csv;
  const bool as_time = for_people && field.type == FieldType::Time && value.is_int();
  const bool rounded = !as_time && is_rounded(value, field);
  if (format_ == Format::Table) out += rounded || (value.is_number() && !as_time) ? '>' : '<';
  if (rounded) {
    append_with_decimals(out, unpadded(to_text(value)), *field.decimals);
  } else if (value.is_text()) {
    append_string(out, value.as_text());
  } else if (format_ == Format::Json) {
    append_json(out, value);
  } else if (value.is_nested()) {
    append_string(out, to_text(value));
  } else if (as_time) {
    out += format_local_time(value, field.clock);
  } else {
    append_text(out, value);
  }
}

void RowFormat::append_string(std::string& out, std::string_view text) const {
  switch (format_) {
    case Format::Table:
      out += printable(text);
      break;
    case Format::Tsv:
      append_tsv(out, text);
      break;
    case Format::Json:
      append_json_string(out, text);
      break;
    case Format::Csv:
      append_csv(out, text, raw_);
      break;
    case Format::Lines:
      out += text;
      break;
  }
}

}  // namespace storm
