#include "operators/kit/child/command.h"

#include <filesystem>

#include "engine/base/text.h"

namespace storm {

OptionSpec command_option() {
  return {.name = "command",
          .type = OptionType::Texts,
          .help = "The program and its arguments, started in the topology's folder and without a shell.",
          .required = true};
}

OptionSpec env_option() {
  return {.name = "env", .type = OptionType::Map, .help = "Further environment variables."};
}

Command plan_command(const Planning& planning) {
  const Options& options = planning.options();
  Command command{.argv = options.texts("command"), .folder = std::filesystem::absolute(planning.path("."))};
  if (command.argv.empty() || command.argv.front().empty()) {
    planning.error("command", "\"command\" needs the name of a program");
  } else if (options.node("command").is_scalar() && command.argv.front().find(' ') != std::string::npos) {
    planning.error("command", "\"command\" is a list of arguments, and no shell splits it",
                   "write it as in [python3, split.py]");
  }
  if (!options.has("env")) return command;
  const Node& env = options.node("env");
  for (size_t i = 0; i < env.keys.size(); ++i) {
    const std::string& name = env.keys[i].text;
    if (name.empty() || name.find('=') != std::string::npos)
      planning.diagnostics().error(env.keys[i].place, quote(name) + " is no name for a variable");
    command.env[name] = planning.read().text(env.items[i], "the variable " + quote(name)).value_or("");
  }
  return command;
}

}  // namespace storm
