#pragma once

#include <vector>

#include "engine/api/planning.h"
#include "engine/tuple/encoding.h"

namespace storm {

/// One entry of the option `sort`.
struct SortName {
  Node name;
  Direction direction;
};

/// None if the option is absent. A leading `-` means descending, unless a field's name has it.
inline std::vector<SortName> sort_names(const Planning& planning) {
  std::vector<SortName> names;
  if (!planning.options().has("sort")) return names;
  for (Node name : planning.options().node("sort").one_or_many()) {
    const bool descending = name.text.starts_with('-') && !planning.main_input().schema.find(name.text);
    if (descending) name.text.erase(0, 1);
    names.push_back({std::move(name), descending ? Direction::Descending : Direction::Ascending});
  }
  return names;
}

}  // namespace storm
