#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/config/java_object.h"
#include "engine/config/node_reader.h"

namespace storm {

/// The keys that describe a Java object, behind those given.
std::vector<std::string> with_object_keys(std::vector<std::string> keys);

/// Reads the Java objects of a Flux file, whose refs name the entries of its `components`.
class JavaObjectReader {
 public:
  explicit JavaObjectReader(Diagnostics& diagnostics) : diagnostics_(&diagnostics), read_(diagnostics) {}

  /// Reads `components`, which refs can name from then on.
  std::vector<JavaObject> components(std::span<const Node> entries);

  /// The object that a map describes, whose keys the caller checks. Nothing if it names no class.
  std::optional<JavaObject> object(const Node& map, std::string_view what) const;

 private:
  const Node* name(const Node& map, std::string_view what, std::string_view key) const;
  std::vector<JavaArgument> arguments(const Node& map, std::string_view key) const;
  JavaArgument argument(const Node& written) const;
  std::optional<JavaCall> setter(const Node& property) const;

  Diagnostics* diagnostics_;
  NodeReader read_;
  /// By id. All are null until all are read, and a faulty one stays so.
  std::map<std::string, std::shared_ptr<const JavaObject>> components_;
  std::vector<std::string> ids_;
};

}  // namespace storm
