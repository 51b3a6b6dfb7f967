#include "engine/runtime/local_run.h"

#include <poll.h>

#include <array>

#include "engine/runtime/thread_pool.h"

namespace storm {
namespace {

constexpr Duration kProgressInterval = std::chrono::milliseconds(200);

/// Watches for what ends a run early, until the pool is done or there is no point in going on.
void supervise(ThreadPool& pool, Environment& environment, const LocalOptions& options) {
  constexpr int kIgnored = -1;
  Sinks& sinks = environment.sinks;
  std::array<pollfd, 3> fds = {{{options.stop_fd.value_or(kIgnored), POLLIN, 0},
                                {sinks.failure_fd(), POLLIN, 0},
                                {sinks.stdout_pipe().value_or(kIgnored), 0, 0}}};
  auto& [stop, write_failed, stdout_gone] = fds;
  Instant stop_at = options.duration.value_or(Instant::max());
  Instant progress_at = options.on_progress ? kProgressInterval : Instant::max();
  while (pool.wait(fds, std::min(stop_at, progress_at))) {
    const Instant now = environment.clock.now();
    if (stop.revents != 0 || now >= stop_at) {
      environment.stopping = true;
      pool.stop_spouts();
      stop.fd = kIgnored;
      stop_at = Instant::max();
    }
    if ((write_failed.revents != 0 && sinks.check()) || stdout_gone.revents != 0) {
      if (!sinks.has_files()) return;
      if (pool.stop_spouts()) {
        environment.say(Severity::Warning, "stdout", "closed",
                        "closed before the input ended, so the output files lack the rest");
      }
      stdout_gone.fd = kIgnored;
    }
    if (now >= progress_at) {
      options.on_progress(environment.read_progress, now);
      progress_at = now + kProgressInterval;
    }
  }
}

}  // namespace

RunStats run_locally(const Plan& plan, const RunSettings& settings, const LocalOptions& options) {
  const RealClock clock;
  Sinks sinks(options.stdout_fd);
  Environment environment(plan, settings, clock, sinks, options.log);
  Dataflow dataflow(environment);
  sinks.begin();
  {
    ThreadPool pool(dataflow, clock, options.threads);
    // However this ends, the pool waits for the turns under way, so an endless script must give up.
    const auto stop = [](Environment* ending) { ending->stopping = true; };
    const std::unique_ptr<Environment, decltype(stop)> stop_on_exit(&environment, stop);
    supervise(pool, environment, options);
  }
  sinks.close();
  return dataflow.stats(clock.now());
}

}  // namespace storm
