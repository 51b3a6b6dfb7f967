#include "operators/kit/formats/csv_dialect.h"

namespace storm {

std::string CsvDialect::unescaped(const CsvCell& cell) const {
  const std::string_view text = cell.text;
  const auto escapes = [&](char first, char next) {
    if (first == '"') return cell.quoting == CsvCell::Quoting::WithDoubled;
    return first == '\\' && backslash_escapes &&
           (next == '"' || next == '\\' || next == delimiter || next == '\r' || next == '\n');
  };
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    if (i + 1 < text.size() && escapes(text[i], text[i + 1])) ++i;
    plain += text[i];
  }
  return plain;
}

}  // namespace storm
