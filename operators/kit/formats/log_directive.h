#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace storm {

/// A server's format of its access log, taken apart.
struct LogDirective {
  struct Variable {
    /// As nginx has it, also for Apache's.
    std::string name;
    /// The text up to the next variable.
    std::string behind;
    /// How many spaces its value is known to have.
    size_t spaces = 0;
  };

  std::string before;
  std::vector<Variable> variables;
  /// Why it is none, or empty.
  std::string mistake;

  /// Of nginx's `log_format` or Apache's `LogFormat`: the string alone, or the whole directive.
  static LogDirective read(std::string_view written);
};

}  // namespace storm
