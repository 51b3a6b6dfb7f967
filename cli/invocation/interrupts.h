#pragma once

#include <optional>

#include "engine/base/file_descriptor.h"

namespace storm {

/// From now on, the first SIGINT or SIGTERM makes the descriptor that this gives readable, and the second
/// ends the process at once.
int catch_interrupts();

/// From now on, SIGHUP raises the event that this gives. One from a lost terminal acts as SIGTERM instead,
/// unless SIGHUP was being ignored, as under nohup. For after catch_interrupts.
const Event& catch_hangups();

/// The exit status that the first of them calls for, if one has come.
std::optional<int> interrupt_status();

}  // namespace storm
