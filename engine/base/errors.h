#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <system_error>

namespace storm {

/// Ends a run with exit status 1. The message is for the user and names the place.
struct RunError : std::runtime_error {
  using std::runtime_error::runtime_error;

  /// The id of the component whose task it came from, if it did.
  std::string component;
};

/// A command line that makes no sense: exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The system's words for an error number.
inline std::string system_message(int error = errno) {
  return std::generic_category().message(error);
}

}  // namespace storm
