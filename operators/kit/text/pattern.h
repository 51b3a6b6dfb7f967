#pragma once

#include <re2/re2.h>

#include <span>
#include <string>
#include <string_view>

namespace storm {

/// A regular expression that is searched for many times. Each task has its own, since threads that share one
/// take turns at its lock.
class Pattern {
 public:
  explicit Pattern(const std::string& written);

  const RE2& compiled() const { return compiled_; }
  /// Fills the groups with those of the first match, of which the first is all of it.
  bool find_in(std::string_view text, std::span<re2::StringPiece> groups) const;

 private:
  RE2 compiled_;
  /// What every match begins with.
  std::string opening_;
  /// How many searches in a row have matched at the first place that they could.
  mutable size_t streak_ = 0;
};

}  // namespace storm
