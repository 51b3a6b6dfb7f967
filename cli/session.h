#pragma once

#include <span>

#include "cli/commands.h"
#include "engine/runtime/local_run.h"

namespace storm {

/// One run of a topology as the command line asks for it: its inputs, signals, views and stats.
class Session {
 public:
  /// Throws unless the inputs make sense and the files that are written at the end can be.
  Session(const RunArguments& arguments, const LoadedTopology& loaded);

  const RunSettings& settings() const { return settings_; }

  /// `options` may have another stdout and an `on_rows`; the rest is filled in here.
  RunStats run(LocalOptions options = {});
  /// Tells what was skipped or late, and gives the stats where they were asked for. `table_on_stdout`
  /// allows them to take the place of results that are discarded. `advice` is the paragraphs for `--report`.
  void report(const RunStats& stats, bool table_on_stdout, std::span<const std::string> advice = {}) const;

 private:
  const RunArguments& arguments_;
  const LoadedTopology& loaded_;
  RunSettings settings_;
};

/// Throws unless `path`, which `option` names, can be written and is nothing that the run reads. For a file
/// that is written only at the end, when a mistake in its name would have cost the whole run, or an input.
void check_output_file(const std::string& option, const std::string& path, const std::string& topology,
                       const RunSettings& settings);

}  // namespace storm
