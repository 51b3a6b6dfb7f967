#pragma once

#include <optional>
#include <string>

#include "engine/plan/plan.h"

namespace storm::cluster {

/// All that a submitted run is made from. It travels in the jar with the program that wrote it, so its bytes
/// need no version.
struct Job {
  /// The topology's resolved document, under the absolute path of its file.
  SourceText topology;
  /// With absolute paths.
  RunSettings settings;
  std::optional<Duration> duration;

  std::string bytes() const;
  static Job read(std::string_view bytes);

  /// The same wherever it is made. Throws a RunError with the mistakes, such as a file that is not there.
  Plan plan(const Registry& registry) const;
};

}  // namespace storm::cluster
