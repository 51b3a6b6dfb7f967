#include "engine/config/log_entry.h"

#include "engine/base/text.h"

namespace storm {

LogEntry LogEntry::labelled(Severity severity, std::string component, std::string message) {
  std::string lead = severity == Severity::Note ? "note: " : "warning: ";
  if (!component.empty()) lead += quote(component) + ": ";
  return {severity, std::move(component), std::move(message), std::move(lead)};
}

}  // namespace storm
