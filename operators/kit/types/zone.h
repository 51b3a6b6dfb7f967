#pragma once

#include <cctz/time_zone.h>

#include <cstdint>
#include <optional>
#include <string>

#include "engine/config/node_reader.h"

namespace storm {

/// A time zone. Times are milliseconds since 1970, and a *local* one is what the zone's clock shows.
class Zone {
 public:
  /// UTC.
  Zone() = default;
  /// By a name of the IANA database or an offset such as `+05:30`.
  static std::optional<Zone> named(const std::string& name);
  /// The same, reporting one that is unknown.
  static std::optional<Zone> read(const Node& name, const NodeReader& read);

  const std::string& name() const { return name_; }
  /// How far its clock is ahead of UTC.
  int64_t offset_at(int64_t time) const;
  /// When its clock first shows this or more.
  int64_t first_reaches(int64_t local) const;
  /// What somebody means who writes this: of two times the first, and in a skipped hour the old offset.
  int64_t time_of(int64_t local) const;
  /// What its clock shows, by a format of strftime's in which `%f` is the milliseconds.
  std::string format(int64_t time, std::string_view format) const;

 private:
  std::string name_ = "UTC";
  cctz::time_zone rules_;
};

}  // namespace storm
