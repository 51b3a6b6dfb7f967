#pragma once

#include <memory>
#include <vector>

#include "engine/api/grouping.h"

namespace storm {

/// The task that Storm's fields grouping picks for the same values, or for the forms of those fields that
/// have one.
std::unique_ptr<Grouping> fields_grouping(std::vector<size_t> fields, size_t tasks,
                                          std::vector<std::unique_ptr<KeyForm>> forms = {});

/// Of the two tasks that Storm's PartialKeyGrouping gives a key, the one that this sender has used less.
std::unique_ptr<Grouping> partial_key_grouping(std::vector<size_t> fields, size_t tasks);

/// The task that the sender named.
std::unique_ptr<Grouping> direct_grouping(size_t tasks);

}  // namespace storm
