#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace storm {

/// What a field is known to hold besides null. A time is an int: milliseconds since 1970.
enum class FieldType : uint8_t { Any, Bool, Int, Float, Text, Time };

struct Field {
  std::string name;
  FieldType type = FieldType::Any;
};

/// `window_start` and `window_end`.
constexpr size_t kWindowFields = 2;

/// The fields of a stream, which are known before the run.
struct Schema {
  std::vector<Field> fields;
  /// Its rows are ever newer totals of the same keys, each replacing the last.
  bool running = false;
  /// Each row belongs to a window, whose bounds are its first two fields.
  bool windowed = false;

  size_t size() const { return fields.size(); }
  /// The position of the first field that is no window bound.
  size_t first() const { return windowed ? kWindowFields : 0; }
  std::optional<size_t> find(std::string_view name) const;
  std::vector<std::string> names() const;
  /// A name that two fields have, if there is one.
  std::optional<std::string> repeated_name() const;
};

}  // namespace storm
