#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/tuple/schema.h"
#include "engine/tuple/text_store.h"
#include "operators/kit/formats/log_directive.h"

namespace storm {

/// Splits the lines that a server writes by a directive.
class AccessLog {
 public:
  explicit AccessLog(const LogDirective& directive);

  /// One for each variable, with the type to give it, or Any if it stays text.
  const std::vector<Field>& fields() const { return fields_; }
  /// Into text for each of those, and null for `-`. Long text refers to the line or is kept by the store.
  bool split(std::string_view line, std::span<Value> values, TextStore& store) const;

 private:
  /// What is made of the values of a request that was passed to several servers.
  enum class Tries : uint8_t { One, Kept, Sum, Last };

  struct Part : LogDirective::Variable {
    /// Of a variable that is repeated, the last counts.
    size_t field = 0;
    bool is_quoted = false;
    /// With a space in it, the line has other fields than the format.
    bool is_word = false;
    /// It ends at the first character that is the one behind it.
    bool is_plain = false;
    Tries tries = Tries::One;
  };

  /// Where the value at the start of the text ends, or npos.
  static size_t find_end(const Part& part, std::string_view text, bool is_last);
  static Value of_tries(std::string_view text, Tries tries);

  std::string before_;
  std::vector<Part> parts_;
  std::vector<Field> fields_;
};

}  // namespace storm
