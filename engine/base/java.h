#pragma once

#include <optional>
#include <string>

namespace storm {

/// That of JAVA_HOME, or else the one on the PATH.
std::string java_program();

/// Holds storm-run-adapter.jar, Storm's client in `lib` and what only `--classpath` needs in `host`. It is
/// installed or built with this program. Throws a RunError if it is not there.
std::string java_parts_folder();

constexpr const char* kAdapterJar = "storm-run-adapter.jar";

/// Nothing if it is unset or empty.
std::optional<std::string> path_variable(const char* name);

}  // namespace storm
