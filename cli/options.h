#pragma once

#include "cli/commands/commands.h"

// Each declares the options of a command. Parsing fills in the arguments, which must live until then, and
// throws a UsageError for a value that makes no sense.

namespace storm {

void add_run_options(CLI::App& command, RunArguments& run);
void add_simulate_options(CLI::App& command, RunArguments& run);
void add_advise_options(CLI::App& command, RunArguments& run, AdviseArguments& advise);
void add_submit_options(CLI::App& command, RunArguments& run, SubmitArguments& submit);
void add_cluster_options(CLI::App& command, ClusterArguments& cluster);
void add_init_options(CLI::App& command, InitArguments& init);
void add_state_options(CLI::App& command, StateArguments& state);
void add_test_options(CLI::App& command, TestArguments& test);
void add_generate_options(CLI::App& command, std::string& what);
void add_check_options(CLI::App& command, DocumentSource& topology, bool& strict);
void add_graph_options(CLI::App& command, DocumentSource& topology, GraphFormat& format);
void add_operators_options(CLI::App& command, std::optional<std::string>& type);

/// Throws a UsageError if the parsed `advise --from-storm` has an option that only a run would heed.
void refuse_run_options(const CLI::App& advise);

}  // namespace storm
