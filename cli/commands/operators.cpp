#include <fmt/core.h>

#include "cli/commands/commands.h"
#include "cli/generate/operator_text.h"
#include "cli/views/console.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"

namespace storm {
namespace {

std::string overview(const Registry& registry) {
  std::vector<std::vector<std::string>> rows;
  std::vector<std::vector<std::string>> stand_ins;
  for (const OperatorSpec& spec : registry.operators())
    (spec.is_stand_in ? stand_ins : rows).push_back({spec.name, role_name(spec.role()), spec.summary});
  for (const GroupingSpec& spec : registry.groupings()) rows.push_back({spec.name, "grouping", spec.summary});
  return format_table(rows, 3) + "\nStand-ins for the classes of Storm's Flux examples:\n" +
         format_table(stand_ins, 3) +
         "\nSee one operator's options and an example with: storm-run operators TYPE\n";
}

std::string details(const OperatorSpec& spec, const Registry& registry) {
  std::string out = fmt::format("{} ({})\n{}\n", spec.name, role_name(spec.role()), spec.summary);
  for (const std::string& name : flux_classes(spec, registry))
    out += fmt::format("Stands for the Flux class {}\n", name);
  if (!spec.options.empty()) out += "\nOptions:\n";
  for (const OptionSpec& option : spec.options) {
    out += fmt::format("  {}: {}{}{}\n      {}\n", option.name, describe_type(option),
                       option.required ? " (required)" : "",
                       option.fallback ? fmt::format(" (default {})", *option.fallback) : "", option.help);
  }
  return out + "\nExample:\n" + spec.example;
}

}  // namespace

int operators_command(const std::optional<std::string>& type, const Registry& registry) {
  if (!type) {
    print(overview(registry));
  } else if (const OperatorSpec* spec = registry.find_operator(*type)) {
    print(details(*spec, registry));
  } else if (const GroupingSpec* grouping = registry.find_grouping(*type)) {
    print(fmt::format("{} (grouping)\n{}\n\nExample:\n{}", *type, grouping->summary,
                      grouping_example(*grouping)));
  } else {
    throw UsageError(
        fmt::format("unknown type {}; {}", quote(*type), suggest(*type, operator_names(registry))));
  }
  return kExitDone;
}

}  // namespace storm
