#pragma once

#include <string>
#include <vector>

#include "engine/tuple/text_store.h"
#include "operators/kit/formats/csv_splitter.h"

namespace storm {

/// What it takes to split a row of a CSV file and name its cells. An open stream carries it as a list.
struct CsvHeader {
  CsvDialect dialect;
  /// See CsvLayout.
  bool spaced = false;
  std::vector<std::string> names;

  /// It may refer to the room.
  Value as_value(std::string& room) const;
  /// Throws DamagedBytes.
  static CsvHeader of(const Value& list);

  /// Gives a cell for each name. Long ones refer to the row or are kept by the store.
  void split(std::string_view row, std::vector<Value>& cells, TextStore& store) const;
};

}  // namespace storm
