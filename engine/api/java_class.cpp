#include "engine/api/java_class.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"

namespace storm {

const JavaObject* object_in(const JavaArgument& argument, const std::vector<std::string>& classes,
                            Diagnostics& diagnostics) {
  const JavaObject* object = argument.object.get();
  if (object != nullptr && std::ranges::count(classes, object->class_name.text) > 0) return object;
  diagnostics.error(argument.written.place,
                    fmt::format("this argument must be a ref to a {}", join(classes, " or ")),
                    object != nullptr ? "it is a " + object->class_name.text
                                      : "list one under \"components\", and write {ref: ID} here");
  return nullptr;
}

}  // namespace storm
