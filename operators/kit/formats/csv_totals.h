#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/api/context.h"
#include "operators/kit/formats/csv_dialect.h"

namespace storm {

/// Notices the row of totals that a spreadsheet may end with. Nothing proves that it is no data, so it is
/// only pointed out.
class CsvTotals {
 public:
  /// The next rows of a file, which take so many `lines` from `first` on.
  void see(std::string_view rows, Origin first, uint64_t lines, const CsvDialect& dialect);
  /// At the end of the file.
  void point_out(Context& context) const;

 private:
  struct Row {
    Origin origin;
    std::string label;
  };

  std::optional<Row> last_;
};

}  // namespace storm
