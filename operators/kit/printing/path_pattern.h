#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/tuple/schema.h"
#include "engine/tuple/value.h"
#include "operators/kit/types/zone.h"

namespace storm {

/// A printer's `path`, in which `{field}` stands for a row's value, and `{{` and `}}` for braces.
struct PathPattern {
  struct Part {
    Field field;
    /// That of its `zone`.
    std::optional<Zone> clock;
    std::string behind;
  };

  /// Up to the last slash before the first field. With no field, it is the whole path.
  std::string folder;
  std::string before;
  std::vector<Part> parts;

  /// Nothing if a brace is never closed, or holds no name.
  static std::optional<PathPattern> read(std::string_view written);
  /// From the folder on.
  std::string text() const;
  /// The name of a row's file, from the folder on. A value is within one name, which it cannot make `.` or
  /// `..`.
  void append_name(std::string& out, std::span<const Value* const> columns, std::span<const size_t> positions,
                   size_t row) const;
};

}  // namespace storm
