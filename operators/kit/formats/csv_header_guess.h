#pragma once

#include <string_view>

#include "operators/kit/formats/csv_dialect.h"

namespace storm {

/// Whether a cell is a number as any spreadsheet may write it: with either decimal mark, in groups, or with a
/// currency sign.
bool spells_figure(std::string_view cell);

/// Whether a row is a header, judged by its shape and that of the rows below it.
struct HeaderGuess {
  enum class Verdict : uint8_t { NeedsMoreText, Title, Header, ThisOrNext };

  Verdict verdict;
  char delimiter = ',';
};

/// Of the first row of the text. `complete` says that no more will follow. It does not depend on how much has
/// come.
HeaderGuess guess_header(std::string_view text, bool complete, const CsvDialect& dialect,
                         std::string_view delimiters);

}  // namespace storm
