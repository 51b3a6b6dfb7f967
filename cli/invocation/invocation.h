#pragma once

#include <span>

#include "cli/invocation/arguments.h"
#include "cli/invocation/load.h"
#include "engine/runtime/local_run.h"

namespace storm {

/// The cores that this process may run on.
size_t usable_cores();

/// One run of a topology as the command line asks for it: its inputs, signals, views and stats.
class Invocation {
 public:
  /// Throws unless the inputs make sense.
  Invocation(const RunArguments& arguments, const LoadedTopology& loaded);

  const RunSettings& settings() const { return settings_; }

  /// `options` may have another stdout, an `on_rows` and files that are `also_written`; the rest is filled in
  /// here.
  RunStats run(LocalOptions options, Continuity continuity);
  /// Tells what was skipped or late, and gives the stats where they were asked for. `table_on_stdout`
  /// allows them to take the place of results that are discarded. `advice` is the paragraphs for `--report`.
  void report(const RunStats& stats, bool table_on_stdout, std::span<const std::string> advice = {}) const;

 private:
  const RunArguments& arguments_;
  const LoadedTopology& loaded_;
  RunSettings settings_;
};

}  // namespace storm
