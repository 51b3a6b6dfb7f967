#pragma once

#include <cstddef>

namespace storm {

/// The memory of the machine, or the limit of this process's cgroup if that is less.
size_t usable_memory();

}  // namespace storm
