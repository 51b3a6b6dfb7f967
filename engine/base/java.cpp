#include "engine/base/java.h"

#include <cstdlib>
#include <filesystem>

#include "engine/base/errors.h"

namespace storm {

std::optional<std::string> path_variable(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

std::string java_program() {
  const std::optional<std::string> home = path_variable("JAVA_HOME");
  return home ? *home + "/bin/java" : "java";
}

std::string java_parts_folder() {
  const std::filesystem::path own = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const char* place : {"adapter", "../share/storm-run/adapter"}) {
    if (exists(own / place / kAdapterJar)) return (own / place).lexically_normal();
  }
  throw RunError(
      "the Java parts of storm-run are not with this program; install the package storm-run-java, or build "
      "the target storm-run-adapter");
}

}  // namespace storm
