#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "engine/base/units.h"

namespace re2 {
class RE2;
}

namespace storm {

/// The option `multiline`.
struct Multiline {
  /// What the first line of a record matches, in RE2's syntax.
  std::string start;
  /// How long the last record of a live input waits for more lines.
  Duration timeout = std::chrono::seconds(1);
};

/// Tells the lines that begin a record.
class RecordStarts {
 public:
  explicit RecordStarts(const std::string& pattern);

  /// Why it is no pattern, or empty.
  std::string mistake() const;
  bool begins_record(std::string_view line) const;

 private:
  std::shared_ptr<const re2::RE2> pattern_;
};

}  // namespace storm
