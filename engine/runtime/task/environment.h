#pragma once

#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "engine/api/offered_work.h"
#include "engine/config/log_entry.h"
#include "engine/plan/plan.h"
#include "engine/runtime/output/sinks.h"
#include "engine/runtime/progress/resumption.h"
#include "engine/runtime/task/clocks.h"
#include "engine/runtime/task/partial_windows.h"
#include "engine/runtime/tracking/acker.h"
#include "engine/stats/status.h"

namespace storm {

/// Is shown what a task emits, on that task's thread: its component, the stream and the rows.
using Tap = std::function<void(size_t, size_t, const Rows&, Instant)>;

/// What all tasks of a run share. The driver provides its clock, its sinks and its log.
class Environment {
 public:
  struct SpoutTask {
    size_t component;
    size_t task;
    bool tracks;
  };

  Environment(const Plan& the_plan, const RunSettings& the_settings, const Clock& the_clock, Sinks& the_sinks,
              Log log);

  /// Logs the first message of each component on each topic. Any thread may call it.
  void say(Severity severity, const std::string& component, std::string_view topic,
           const std::string& message);
  // Any thread may call these too.
  void log(const LogEntry& entry);
  /// With a cause, the task has lost its broker, and without it has it back.
  void note_outage(const std::string& component, size_t task, std::optional<std::string> cause);
  /// The longest of its tasks.
  std::optional<Outage> outage_of(const std::string& component);

  const Plan& plan;
  const SourceNumbering numbering;
  const RunSettings& settings;
  const Clock& clock;
  /// The time of day at which the run began. On a cluster, that is before this process did.
  Duration began = clock.epoch();
  size_t threads = 1;
  /// Set while the driver takes offers: see Context::offer.
  std::function<void(size_t component, size_t task, std::shared_ptr<OfferedWork>)> offer;
  Sinks& sinks;
  Transaction* transaction = nullptr;
  Tap tap;
  ReadProgress read_progress;
  PartialWindows partial_windows;
  /// Set by the driver: see Context for these.
  std::atomic<bool> stopping = false;
  std::atomic<bool> at_last_checkpoint = false;
  /// What the tasks have spent in Bolt::prepare_to_save, in nanoseconds.
  std::atomic<int64_t> preparing_time = 0;
  /// By the number of the source.
  std::deque<Source> sources;
  std::vector<SpoutTask> spouts;
  Acker acker;
  Resumption resumption{plan};
  /// By component: see Setup::shared.
  std::vector<Setup::SharedObjects> shared;

 private:
  void introduce_peers();

  Log log_;
  std::mutex mutex_;
  std::set<std::pair<std::string, std::string>> said_;
  std::map<std::string, std::map<size_t, Outage>> outages_;
};

}  // namespace storm
