#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "operators/kit/types/zone.h"

namespace storm {

/// Reads times by a format of strptime's, which may also have `%f` for a fraction of a second.
class TimeFormat {
 public:
  using Clock = std::function<std::chrono::system_clock::time_point()>;

  /// A time that has no year gets `year`, or else the latest that puts it no more than a day ahead of the
  /// clock.
  explicit TimeFormat(std::string format, std::optional<int> year = {},
                      Clock clock = std::chrono::system_clock::now);

  const std::string& text() const { return format_; }
  /// The first conversion that is not known, as written. Nothing fits a format that has one.
  const std::optional<std::string>& unknown_code() const { return unknown_code_; }
  /// Whether it has a conversion with one of these letters.
  bool has(std::string_view letters) const { return letters_.find_first_of(letters) != std::string::npos; }
  bool has_year() const { return has("YyCFDxcsGg"); }

  /// Milliseconds since 1970, in a year of four digits. The zone is for a time with no offset.
  std::optional<int64_t> parse(std::string_view text, const std::optional<Zone>& zone = {}) const;

 private:
  /// The C library reads most codes. Those that it lacks, ignores or reads in the local zone are ours.
  struct Step {
    /// One of ours, or 0.
    char code;
    std::string for_strptime;
  };
  struct Parts;

  void add_conversion(std::string_view written);
  void add_for_strptime(std::string_view text);
  std::optional<int64_t> time_in(int year, const Parts& parts) const;

  std::string format_;
  std::optional<int> year_;
  Clock clock_;
  std::vector<Step> steps_;
  std::string letters_;
  std::optional<std::string> unknown_code_;
};

}  // namespace storm
