#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace storm {

struct CsvCell {
  /// With `WithDoubled`, the text holds quotes, each written twice.
  enum class Quoting : uint8_t { None, Plain, WithDoubled };

  /// As it is written, but without the quotes around it.
  std::string_view text;
  Quoting quoting = Quoting::None;
};

/// How a file sets off its cells.
struct CsvDialect {
  /// `Presumed` splits as `Double` does, but nobody has said so, and a quote may be a stray one.
  enum class Quote : uint8_t { None, Double, Presumed };

  char delimiter = ',';
  Quote quote = Quote::Presumed;
  /// A backslash makes plain text of a quote, a delimiter, a line end or a backslash behind it.
  bool backslash_escapes = false;
  /// What a line that is no row begins with. Empty if there are no such lines.
  std::string comment;

  CsvDialect with(char other_delimiter) const { return {other_delimiter, quote, backslash_escapes, comment}; }

  bool is_comment(std::string_view text) const { return !comment.empty() && text.starts_with(comment); }

  bool has_escapes(const CsvCell& cell) const {
    return cell.quoting == CsvCell::Quoting::WithDoubled ||
           (backslash_escapes && cell.text.find('\\') != std::string_view::npos);
  }
  std::string unescaped(const CsvCell& cell) const;
};

}  // namespace storm
