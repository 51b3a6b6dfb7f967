#pragma once

#include <list>
#include <span>

#include "cli/invocation/arguments.h"
#include "cli/invocation/load.h"
#include "cli/views/taps.h"
#include "engine/runtime/local_run.h"

namespace storm {

/// The cores that this process may run on.
size_t usable_cores();

/// One run of a topology as the command line asks for it: its inputs, signals, views and stats.
class Invocation {
 public:
  /// Throws unless the inputs and taps make sense, and it can listen where it is to.
  Invocation(const RunArguments& arguments, const LoadedTopology& loaded);

  const RunSettings& settings() const { return settings_; }

  /// Waits for another run to let go of `what`, by asking `try_take` again and again. False if a signal or
  /// the end of `--duration` comes first.
  bool stand_by(const std::string& what, const std::function<bool()>& try_take);

  /// `options` may have another stdout, an `on_rows` and files that are `also_written`; the rest is filled in
  /// here. A run that fails is reported before this throws.
  RunStats run(LocalOptions options, Continuity continuity);
  /// Tells what was skipped or late, and gives the stats where they were asked for. `table_on_stdout`
  /// allows them to take the place of results that are discarded. `advice` is the paragraphs for `--report`.
  void report(const RunStats& stats, bool table_on_stdout, std::span<const std::string> advice = {}) const;

 private:
  template <typename Figures>
  void publish(const Figures& figures) {
    for (StatusServer& server : servers_) server.publish(figures);
  }
  void report_failure(const RunStats& stats) const;

  const RunArguments& arguments_;
  const LoadedTopology& loaded_;
  RunSettings settings_;
  Taps taps_;
  std::list<StatusServer> servers_;
};

}  // namespace storm
