#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/config/diagnostics.h"

namespace storm {

struct StatBound {
  /// A component's id and a figure of it, as in `count.late`.
  std::string path;
  std::optional<double> min;
  std::optional<double> max;
};

struct TestCase {
  std::string name;
  Place place;
  /// A path from the test file's folder or, if `inline_topology` holds its text, a name for messages.
  std::string topology;
  std::optional<std::string> inline_topology;
  std::vector<std::string> args;
  std::string stdin_text;
  std::optional<std::string> expect;
  /// Each must appear in stderr.
  std::vector<std::string> stderr_parts;
  bool ordered = true;
  bool simulate = false;
  int status = 0;
  std::vector<StatBound> stats;
};

struct TestFile {
  std::string path;
  /// Where its cases run.
  std::string folder;
  std::vector<TestCase> cases;
};

/// Reads a `*.test.yaml` file, reporting all its mistakes.
TestFile load_test_file(const std::string& path, Diagnostics& diagnostics);

}  // namespace storm
