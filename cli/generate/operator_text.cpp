#include "cli/generate/operator_text.h"

#include <fmt/core.h>

#include <array>

namespace storm {

std::string role_name(Role role) {
  return std::array{"spout", "bolt", "sink"}[static_cast<size_t>(role)];
}

std::vector<std::string> operator_names(const Registry& registry) {
  std::vector<std::string> names = collect(registry.operators(), &OperatorSpec::name);
  for (const GroupingSpec& spec : registry.groupings()) names.push_back(spec.name);
  return names;
}

std::vector<std::string> flux_classes(const OperatorSpec& spec, const Registry& registry) {
  std::vector<std::string> names;
  for (const JavaClass& known : registry.java_classes()) {
    if (known.type == spec.name) names.push_back(known.name);
  }
  return names;
}

std::string grouping_example(const GroupingSpec& spec) {
  return fmt::format("grouping: {{type: custom, name: {}}}\n", spec.name);
}

}  // namespace storm
