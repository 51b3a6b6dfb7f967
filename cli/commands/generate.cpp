#include <CLI/CLI.hpp>
#include <sstream>

#include "cli/commands/commands.h"
#include "cli/generate/generated.h"
#include "cli/generate/operator_text.h"
#include "cli/views/console.h"

namespace storm {
namespace {

Parameter parameter_of(const CLI::Option& option, const Registry& registry) {
  Parameter parameter{.help = option.get_description(),
                      .required = option.get_required(),
                      .repeats = option.get_expected_max() > 1 ||
                                 option.get_multi_option_policy() == CLI::MultiOptionPolicy::TakeAll};
  for (const std::string& name : option.get_snames()) parameter.flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) parameter.flags.push_back("--" + name);
  if (option.get_items_expected_max() == 0) return parameter;

  parameter.value = option.get_type_name().empty() ? option.get_name() : option.get_type_name();
  if (parameter.value.find('|') != std::string::npos) {
    std::istringstream choices(parameter.value);
    for (std::string choice; std::getline(choices, choice, '|');) parameter.choices.push_back(choice);
  } else if (parameter.value == "TYPE") {
    parameter.choices = operator_names(registry);
  }
  return parameter;
}

CommandUsage usage_of_command(const CLI::App& command, const Registry& registry) {
  CommandUsage usage{command.get_name(), command.get_description()};
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group().empty()) continue;
    (option->get_positional() ? usage.positionals : usage.options).push_back(parameter_of(*option, registry));
  }
  return usage;
}

Usage usage_of(const CLI::App& app, const Registry& registry) {
  Usage usage{usage_of_command(app, registry).options};
  for (const CLI::App* command : app.get_subcommands({})) {
    if (!command->get_group().empty()) usage.commands.push_back(usage_of_command(*command, registry));
  }
  return usage;
}

std::string generated_text(const std::string& name, const Usage& usage, const Registry& registry) {
  if (name == "schema") return topology_schema(registry);
  if (name == "bash") return bash_completion(usage);
  if (name == "zsh") return zsh_completion(usage);
  return name == "man" ? man_page(usage, registry) : operator_reference(registry);
}

}  // namespace

std::vector<std::string> generated_names() {
  return {"schema", "bash", "zsh", "man", "reference"};
}

int generate_command(const std::string& name, const CLI::App& app, const Registry& registry) {
  print(generated_text(name, usage_of(app, registry), registry));
  return kExitDone;
}

}  // namespace storm
