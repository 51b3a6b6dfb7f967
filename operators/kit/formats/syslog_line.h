#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/tuple/schema.h"
#include "engine/tuple/value.h"
#include "operators/kit/types/time_format.h"

namespace storm {

/// Splits the lines of RFC 3164, of RFC 5424 and of rsyslog's files, which have an ISO time.
class SyslogLines {
 public:
  /// Each with the type to give it, or Any if it stays as it is.
  static std::vector<Field> fields();

  /// For the times that have no year and no offset.
  SyslogLines(std::optional<int> year, std::optional<Zone> zone)
      : without_year_("%b %d %H:%M:%E*S", year), zone_(std::move(zone)) {}

  /// Null stands for what is absent. Long text refers to the line.
  bool split(std::string_view line, std::span<Value> values);

 private:
  std::optional<int64_t> take_time(std::string_view& line);

  TimeFormat without_year_;
  std::optional<Zone> zone_;
  /// Lines that follow each other mostly have the same.
  std::string last_text_;
  std::optional<int64_t> last_time_;
};

}  // namespace storm
