#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "cli/generate/generated.h"
#include "cli/generate/operator_text.h"
#include "cli/generate/schema_frame.h"
#include "engine/base/text.h"

namespace storm {
namespace {

constexpr std::string_view kManPage = R"roff(.TH STORM\-RUN 1 "" "storm-run {version}" "User Commands"
.SH NAME
storm\-run \- run a YAML topology with Apache Storm's semantics
.SH SYNOPSIS
.nf
{synopsis}.fi
.SH DESCRIPTION
A topology is a YAML file of spouts, which emit tuples, bolts, which process them,
and the streams between them.
.B storm\-run
runs it with Storm's tasks and groupings.
Results go to stdout, and all else to stderr.
.SH OPTIONS
{options}.SH COMMANDS
{commands}.SH TOPOLOGY KEYS
{keys}.PP
The types of grouping are {groupings}.
.SH OPERATORS
.B storm\-run operators
.I TYPE
shows the options of each, and an example.
{operators}.SH EXIT STATUS
.TP
.B 0
Done.
.TP
.B 1
The run failed, or a test did.
.TP
.B 2
Bad usage or a wrong topology.
.TP
.BR 130 ", " 143
Stopped by SIGINT or SIGTERM.
.SH SIGNALS
.TP
.BR SIGINT ", " SIGTERM
The first stops the spouts and prints the results, or with
.B \-\-state
stops at a checkpoint.
A second ends the run at once.
.TP
.B SIGHUP
Reads the topology again, and applies a new parallelism.
One from a lost terminal acts as SIGTERM, except under
.BR nohup .
.SH ENVIRONMENT
In a topology,
.BI ${{ENV\- NAME }}
stands for the variable
.IR NAME .
.TP
.B TMPDIR
The folder for state that does not fit in memory, and for other temporary files; by default
.IR /tmp .
.TP
.B TERM
If it is
.BR dumb ,
nothing on stderr is drawn again in place.
.TP
.BR JAVA_HOME ", " PATH
Where to find Java, for a topology's classes and for a cluster's client.
.TP
.B JAVA_TOOL_OPTIONS
The options of that JVM, such as its heap.
.TP
.BR HOME ", " STORM_CONF_DIR ", " STORM_HOME
.BR submit " and " cluster
look for storm.yaml in
.IR $HOME/.storm ", " $STORM_CONF_DIR " and " $STORM_HOME/conf ,
and for login plugins in
.IR $STORM_HOME/extlib .
.SH FILES
These are under the prefix of the installation, such as
.IR /usr .
.TP
.I share/storm\-run/README.md
The first page of the manual.
.TP
.I share/storm\-run/topologies/
Samples, each with its command in its first lines.
.TP
.I share/storm\-run/topology.schema.json
A JSON Schema of topologies, for editors.
.SH EXAMPLES
Count the words of a book:
.PP
.EX
storm\-run /usr/share/storm\-run/topologies/word\-count.yaml < book.txt
.EE
)roff";

/// Text that roff prints as it is, also at the start of a line.
std::string roff(std::string_view text) {
  std::string out = text.starts_with('.') ? "\\&" : "";
  while (!text.empty()) {
    const char32_t c = take_code_point(text);
    if (c == '-') {
      out += "\\-";
    } else if (c >= 0x80) {
      out += fmt::format("\\[u{:04X}]", static_cast<uint32_t>(c));
    } else if (std::u32string_view(U"\\'`^~").find(c) != std::u32string_view::npos) {
      out += fmt::format("\\N'{}'", static_cast<uint32_t>(c));
    } else {
      out += static_cast<char>(c);
    }
  }
  return out;
}

std::string bold(std::string_view text) {
  return fmt::format("\\fB{}\\fR", roff(text));
}

std::string italic(std::string_view text) {
  return fmt::format("\\fI{}\\fR", roff(text));
}

std::string man_entry(std::string_view term, std::string_view text) {
  return fmt::format(".TP\n{}\n{}\n", term, roff(text));
}

std::string man_entries(const std::vector<Parameter>& parameters) {
  std::string out;
  for (const Parameter& parameter : parameters) {
    std::vector<std::string> term;
    if (!parameter.flags.empty()) term.push_back(bold(join(parameter.flags)));
    if (!parameter.value.empty()) term.push_back(italic(parameter.value));
    const bool repeats = parameter.repeats && !parameter.flags.empty();
    out += man_entry(join(term, " "), parameter.help + (repeats ? ". It can be repeated." : ""));
  }
  return out;
}

std::string synopsis(const CommandUsage& command, bool implied) {
  std::string out = fmt::format("{} {}", bold("storm-run"),
                                implied ? fmt::format("[{}]", bold(command.name)) : bold(command.name));
  if (command.options.size() > 1) out += fmt::format(" [{}...]", italic("OPTION"));
  for (const Parameter& positional : command.positionals) {
    const std::string word = italic(positional.value) + (positional.repeats ? "..." : "");
    out += positional.required ? fmt::format(" {}", word) : fmt::format(" [{}]", word);
  }
  return out + "\n";
}

std::string man_section(const CommandUsage& command, const Usage& usage) {
  std::string out = fmt::format(".SS {}\n{}.\n", roff(command.name), roff(command.summary));
  std::vector<Parameter> own = command.options;
  const auto leave_out = [&](const std::vector<Parameter>& told) {
    std::erase_if(own, [&](const Parameter& option) { return std::ranges::count(told, option) > 0; });
  };
  const CommandUsage& implied = usage.implied();
  const auto is_taken = [&](const Parameter& option) { return std::ranges::count(own, option) > 0; };
  if (&command != &implied && std::ranges::all_of(implied.options, is_taken)) {
    out += fmt::format("It also takes the options of {}.\n", bold(implied.name));
    leave_out(implied.options);
  }
  leave_out(usage.options);
  return out + man_entries(command.positionals) + man_entries(own);
}

/// The title of each map in a topology, and where the schema has it.
constexpr auto kTopologyMaps = std::to_array<std::pair<const char*, const char*>>({
    {"The file", ""},
    {"config", "/properties/config"},
    {"An include", "/properties/includes/items"},
    {"A spout or a bolt", "/definitions/component"},
    {"A Java object, also a spout or a bolt with a className", "/definitions/java-object"},
    {"A stream", "/definitions/stream"},
    {"A grouping", "/definitions/grouping"},
});

std::string topology_key_sections() {
  const auto schema = nlohmann::ordered_json::parse(kSchemaFrame);
  std::string out;
  for (const auto& [title, pointer] : kTopologyMaps) {
    out += fmt::format(".SS {}\n", roff(title));
    const auto& keys = schema.at(nlohmann::ordered_json::json_pointer(pointer)).at("properties");
    for (const auto& [key, rule] : keys.items()) {
      if (rule.contains("description"))
        out += man_entry(bold(key), rule.at("description").get<std::string>());
    }
  }
  return out;
}

}  // namespace

std::string man_page(const Usage& usage, const Registry& registry) {
  std::string synopses;
  std::string commands;
  for (const CommandUsage& command : usage.commands) {
    synopses += synopsis(command, &command == &usage.implied());
    commands += man_section(command, usage);
  }
  std::string operators;
  for (const OperatorSpec& spec : registry.operators())
    operators += man_entry(fmt::format("{} ({})", bold(spec.name), role_name(spec.role())), spec.summary);
  for (const GroupingSpec& spec : registry.groupings())
    operators += man_entry(bold(spec.name) + " (grouping)", spec.summary);
  return fmt::format(kManPage, fmt::arg("version", STORM_VERSION), fmt::arg("synopsis", synopses),
                     fmt::arg("options", man_entries(usage.options)), fmt::arg("commands", commands),
                     fmt::arg("keys", topology_key_sections()),
                     fmt::arg("groupings", join(collect(grouping_names(), bold))),
                     fmt::arg("operators", operators));
}

}  // namespace storm
