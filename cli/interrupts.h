#pragma once

#include <optional>

namespace storm {

/// From now on, the first SIGINT or SIGTERM makes the descriptor that this gives readable, and the second
/// ends the process at once.
int catch_interrupts();

/// The exit status that the first of them calls for, if one has come.
std::optional<int> interrupt_status();

}  // namespace storm
