#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/api/operator.h"
#include "engine/api/plans.h"
#include "engine/tuple/encoding.h"
#include "operators/kit/formats/row_format.h"

namespace storm {

struct PrinterConfig {
  struct Input {
    size_t layout;
    /// Where the layout's fields are in this input. `task` is in none.
    std::vector<size_t> positions;
  };
  struct SortField {
    FieldType type;
    Direction direction;
    /// By layout.
    std::vector<size_t> positions;
  };

  std::optional<std::string> path;
  /// As the option or the file's name has it. Of stdout, `--format` wins.
  std::optional<Format> format;
  std::vector<std::vector<PrintedField>> layouts;
  /// So many at the end of each are only there to be sorted by.
  size_t unprinted = 0;
  std::vector<Input> inputs;
  std::vector<SortField> sort;
  std::optional<size_t> limit;
  bool with_task = false;
  bool raw = false;

  std::vector<PrintedField> printed(const std::vector<PrintedField>& layout) const {
    return {layout.begin(), layout.end() - static_cast<ptrdiff_t>(unprinted)};
  }
};

/// Why it cannot print in the format `lines`, if so.
std::optional<std::string> obstacle_to_lines(const PrinterConfig& config);

/// The tasks of a printer share their output, so its order, limit and header are those of the component.
BoltFactory printer_tasks(const PrinterConfig& config);

}  // namespace storm
