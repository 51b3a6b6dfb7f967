#pragma once

#include <functional>
#include <string>

#include "engine/config/diagnostics.h"

namespace storm {

/// One thing to tell the user while a command runs.
struct LogEntry {
  Severity severity = Severity::Note;
  /// The id of the one that it is about, if any.
  std::string component;
  std::string message;
  /// What goes before the message where the rest has no field of its own.
  std::string lead;

  /// Leads with `note: ` or `warning: `, and then the component.
  static LogEntry labelled(Severity severity, std::string component, std::string message);

  std::string text() const { return lead + message; }
};

/// Calls never overlap.
using Log = std::function<void(const LogEntry&)>;

}  // namespace storm
