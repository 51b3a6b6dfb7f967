#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/api/operator.h"
#include "engine/api/plans.h"
#include "engine/tuple/encoding.h"
#include "operators/kit/formats/row_format.h"
#include "operators/kit/printing/path_pattern.h"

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
  /// In its place, if that names fields.
  std::optional<PathPattern> files;
  /// By layout: where those fields are.
  std::vector<std::vector<size_t>> file_fields;
  /// As the option or the file's name has it. Of stdout, `--format` wins.
  std::optional<Format> format;
  std::vector<std::vector<PrintedField>> layouts;
  /// So many at the end of each are only there to be sorted by, or to name a file.
  size_t unprinted = 0;
  std::vector<Input> inputs;
  std::vector<SortField> sort;
  std::optional<size_t> limit;
  bool with_task = false;
  bool raw = false;

  /// For the columns of whole records. One that is not as it was read is printed as its field says.
  std::vector<PrintedField> columns_named(size_t layout, std::span<const std::string> names) const;
  /// The fields of a layout that are printed.
  std::vector<PrintedField> printed(size_t layout) const;
  Schema schema_of(size_t layout) const;
};

/// Why it cannot print in the format `lines`, if so.
std::optional<std::string> obstacle_to_lines(const PrinterConfig& config);

}  // namespace storm
