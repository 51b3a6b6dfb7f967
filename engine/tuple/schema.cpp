#include "engine/tuple/schema.h"

#include <set>

namespace storm {

std::optional<size_t> Schema::find(std::string_view name) const {
  for (size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].name == name) return i;
  }
  return std::nullopt;
}

std::optional<std::string> Schema::repeated_name() const {
  std::set<std::string_view> seen;
  for (const Field& field : fields) {
    if (!seen.insert(field.name).second) return field.name;
  }
  return std::nullopt;
}

}  // namespace storm
