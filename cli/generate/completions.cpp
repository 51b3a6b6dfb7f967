#include <fmt/core.h>

#include <algorithm>

#include "cli/generate/generated.h"
#include "engine/base/shell_word.h"
#include "engine/base/text.h"

namespace storm {
namespace {

/// The first word may also be an option of the program, or an argument of the implied command.
CommandUsage first_word(const Usage& usage) {
  CommandUsage first = usage.implied();
  first.name = "first";
  for (const Parameter& option : usage.options) {
    if (std::ranges::count(first.options, option) == 0) first.options.push_back(option);
  }
  return first;
}

/// The actions by which each shell offers a parameter's value.
struct Offer {
  std::string bash;
  std::string zsh;
};

/// The value's name tells what it is.
Offer offer_for(const Parameter& parameter) {
  const std::string& value = parameter.value;
  const std::string choices = join(parameter.choices, " ");
  if (!choices.empty()) return {"_storm_run_words " + shell_word(choices), "(" + choices + ")"};
  if (value.starts_with("FILE") || value.starts_with("JAR") || value == "PATH" || value == "TOPOLOGY")
    return {"compopt -o default", "_files"};
  if (value == "DIR") return {"compopt -o dirnames", "_files -/"};
  if (value == "ID=PATH") return {"[[ -z $assigned ]] || compopt -o default", "_storm_run_file_after_id"};
  return {":", " "};
}

constexpr std::string_view kBash = R"bash(# Completion of storm-run for bash, from: storm-run generate bash

_storm_run_words() {{ mapfile -t COMPREPLY < <(compgen -W "$1" -- "$word"); }}

_storm_run() {{
  local word=$2 command={implied} at=$COMP_CWORD assigned=
  case ${{COMP_WORDS[1]}} in {patterns}) command=${{COMP_WORDS[1]}} ;; esac
  ((COMP_CWORD > 1)) || command=first

  # Bash breaks words at =, as in --format=csv and --input read=book.txt.
  [[ ${{COMP_WORDS[at]}} != = ]] || ((at++))
  if [[ ${{COMP_WORDS[at - 1]}} == = && ${{COMP_WORDS[at - 2]}} != -* ]]; then
    assigned=yes
    ((at -= 2))
  fi
  [[ ${{COMP_WORDS[at - 1]}} != = ]] || ((at--))

  case $command,${{COMP_WORDS[at - 1]}},$word in
{cases}  esac
}}

complete -F _storm_run storm-run
)bash";

/// Each pattern is for the command, the word before and the word so far.
std::string bash_cases(const CommandUsage& command, const std::string& positional_action) {
  std::string out;
  std::vector<std::string> flags;
  for (const Parameter& option : command.options) {
    for (const std::string& flag : option.flags) {
      flags.push_back(flag);
      if (!option.value.empty())
        out += fmt::format("    {},{},*) {} ;;\n", command.name, flag, offer_for(option).bash);
    }
  }
  out += fmt::format("    {},*,-*) _storm_run_words '{}' ;;\n", command.name, join(flags, " "));
  // What follows a choice, as in `cluster kill NAME`, is not another.
  if (command.positionals.size() > 1) {
    for (const std::string& choice : command.positionals.front().choices)
      out += fmt::format("    {},{},*) ;;\n", command.name, choice);
  }
  return out + fmt::format("    {},*) {} ;;\n", command.name, positional_action);
}

constexpr std::string_view kZsh = R"zsh(#compdef storm-run
# Completion of storm-run for zsh, from: storm-run generate zsh

_storm_run_file_after_id() {{ compset -P 1 '*=' && _files }}

_storm-run() {{
  local command={implied}
  local -a summaries=({summaries}
  )
  if ((CURRENT == 2)); then
    command=first
    [[ $PREFIX == -* ]] || _describe command summaries
  elif [[ $words[2] == ({patterns}) ]]; then
    command=$words[2]
    shift words
    ((CURRENT--))
  fi

  case $command in
{cases}  esac
  ((compstate[nmatches]))
}}

# This file is either loaded from $fpath, as the body of the function, or sourced.
if [[ $funcstack[1] == _storm-run && $zsh_eval_context[-1] != file ]]; then
  _storm-run "$@"
else
  compdef _storm-run storm-run
fi
)zsh";

/// For a part of a specification of `_arguments`.
std::string zsh_escaped(std::string_view text) {
  return backslashed(text, "[]:\\$`");
}

std::string zsh_case(const CommandUsage& command) {
  std::string out = fmt::format("    {}) _arguments -S", command.name);
  const auto add = [&](const Parameter& parameter, const std::string& head) {
    const std::string value = fmt::format(":{}:{}", zsh_escaped(parameter.value), offer_for(parameter).zsh);
    out += " \\\n      " +
           shell_word((parameter.repeats ? "*" : "") + head + (parameter.value.empty() ? "" : value));
  };
  for (const Parameter& option : command.options) {
    for (const std::string& flag : option.flags)
      add(option, fmt::format("{}{}[{}]", flag, option.value.empty() ? "" : "=", zsh_escaped(option.help)));
  }
  for (const Parameter& positional : command.positionals) add(positional, "");
  return out + " ;;\n";
}

}  // namespace

std::string bash_completion(const Usage& usage) {
  const std::vector<std::string> names = collect(usage.commands, &CommandUsage::name);
  std::string cases = bash_cases(
      first_word(usage),
      fmt::format(R"(compopt -o filenames; mapfile -t COMPREPLY < <(compgen -f -W '{}' -- "$word"))",
                  join(names, " ")));
  for (const CommandUsage& command : usage.commands)
    cases +=
        bash_cases(command, command.positionals.empty() ? ":" : offer_for(command.positionals.front()).bash);
  return fmt::format(kBash, fmt::arg("implied", usage.implied().name),
                     fmt::arg("patterns", join(names, " | ")), fmt::arg("cases", cases));
}

std::string zsh_completion(const Usage& usage) {
  std::string summaries;
  std::string cases = zsh_case(first_word(usage));
  for (const CommandUsage& command : usage.commands) {
    summaries += "\n    " + shell_word(command.name + ":" + command.summary);
    cases += zsh_case(command);
  }
  return fmt::format(kZsh, fmt::arg("implied", usage.implied().name), fmt::arg("summaries", summaries),
                     fmt::arg("patterns", join(collect(usage.commands, &CommandUsage::name), "|")),
                     fmt::arg("cases", cases));
}

}  // namespace storm
