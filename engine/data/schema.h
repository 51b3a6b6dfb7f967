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

/// The fields of a stream, which are known before the run.
struct Schema {
  std::vector<Field> fields;
  /// Its rows are ever newer totals of the same keys, each replacing the last.
  bool running = false;

  size_t size() const { return fields.size(); }
  std::optional<size_t> find(std::string_view name) const;
  std::vector<std::string> names() const;
  /// A name that two fields have, if there is one.
  std::optional<std::string> repeated_name() const;
};

}  // namespace storm
