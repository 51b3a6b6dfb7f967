#pragma once

#include <optional>
#include <string>

#include "cli/survey/field_survey.h"
#include "engine/api/registry.h"

namespace storm {

/// What a chain of a reader, perhaps a parser, and a printer makes of the beginning of a file.
struct Trial {
  static constexpr size_t kMostRecords = 1000;

  /// Of the rows that reach the printer.
  FieldSurvey fields;
  size_t records = 0;
  /// Of all that was read, which may be more than those.
  uint64_t good = 0;
  uint64_t bad = 0;
  /// What was said of the first bad record, or why the run failed.
  std::optional<std::string> complaint;
  bool failed = false;

  /// Runs the topology on the file, and prints nothing.
  static Trial run(const std::string& yaml, const std::string& path, const Registry& registry);
};

}  // namespace storm
