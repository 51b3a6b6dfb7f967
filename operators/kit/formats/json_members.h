#pragma once

#include <string_view>

namespace storm {

/// Goes through the members of a valid JSON object, and gives each as it is written.
class JsonMembers {
 public:
  explicit JsonMembers(std::string_view object) : rest_(object) {}

  /// False if there are no more.
  bool next();
  /// With its quotes.
  std::string_view key() const { return key_; }
  std::string_view value() const { return value_; }

 private:
  std::string_view rest_;
  std::string_view key_;
  std::string_view value_;
};

}  // namespace storm
