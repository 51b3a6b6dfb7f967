#include "engine/cluster/task_process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "engine/base/text.h"
#include "engine/cluster/job.h"
#include "engine/cluster/recovery.h"
#include "engine/cluster/storm_task.h"

namespace storm::cluster {
namespace {

/// With room for a whole batch, neither side has to wait for the other in the middle of one.
constexpr int kPipeBytes = kMiB;

/// Takes a standard descriptor out of the reach of a topology that names /dev/stdin or /dev/stdout.
FileDescriptor take_over(int standard, int replacement) {
  FileDescriptor own(fcntl(standard, F_DUPFD_CLOEXEC, 0));
  dup2(replacement, standard);
  fcntl(own.get(), F_SETPIPE_SZ, kPipeBytes);
  return own;
}

class TaskProcess {
 public:
  TaskProcess()
      : from_worker_(take_over(STDIN_FILENO, FileDescriptor(open("/dev/null", O_RDONLY)).get())),
        to_worker_(take_over(STDOUT_FILENO, STDERR_FILENO)) {}

  void run(const std::string& job_path, const Registry& registry) {
    try {
      std::optional<Frame> first;
      while (!(first = frames_.next())) {
        if (!frames_.fill()) return;
      }
      ByteReader::require(first->kind == FrameKind::Start);
      const Job job = Job::read(read_file(job_path));
      run(job, job.plan(registry), Start::read(first->body));
    } catch (const std::exception& error) {
      worker_.fail_run(error.what());
      worker_.flush();
    }
  }

 private:
  void run(const Job& job, const Plan& plan, const Start& start) {
    const TaskMap task_map(plan);
    const RealClock clock;
    OutputRelay relay(worker_, start.awaited);
    Sinks sinks(to_worker_.get(), [&](int /*fd*/, std::string_view rows) {
      relay.print(rows);
      return true;
    });
    Environment environment(plan, job.settings, clock, sinks,
                            [&](const LogEntry& entry) { relay.log(entry.text()); });
    environment.began = start.submitted;
    if (start.restarted) go_on_after_restart(environment, task_map.component_at(start.storm_task));
    StormTask storm_task(environment, task_map, start, job.duration, worker_, relay);
    while (true) {
      take_frames(storm_task, relay);
      storm_task.step();
      if (!storm_task.is_busy() && std::exchange(rested_at_, last_tuple_) != last_tuple_)
        worker_.rest(last_tuple_);
      if (!worker_.flush() || !wait(storm_task, relay, environment)) return;
    }
  }

  static void go_on_after_restart(Environment& environment, const StormComponent& storm_component) {
    if (const std::optional<std::string> loss =
            loss_at_restart(environment.plan, storm_component.component)) {
      throw RunError(fmt::format(
          "a worker has been restarted, and {} has lost {}, so the results would be wrong; submit it again",
          quote(storm_component.id), *loss));
    }
    environment.say(Severity::Warning, storm_component.id, "restart",
                    "its worker has been restarted, so rows may repeat");
    environment.life = static_cast<uint64_t>(environment.clock.epoch().count());
    environment.sinks.keep_whole_lines(storm_component.id);
  }

  void take_frames(StormTask& storm_task, OutputRelay& relay) {
    while (const std::optional<Frame> frame = frames_.next()) {
      ByteReader body(frame->body);
      if (frame->kind == FrameKind::Tuple) {
        last_tuple_ = body.count();
        storm_task.take_tuple(last_tuple_, body.bytes());
      } else if (frame->kind == FrameKind::Stored) {
        relay.note_stored();
      } else {
        storm_task.take_outcome(body.count(), frame->kind == FrameKind::Failed);
      }
    }
  }

  /// False once the worker has gone.
  bool wait(StormTask& storm_task, const OutputRelay& relay, Environment& environment) {
    std::vector<pollfd> fds = {{from_worker_.get(), POLLIN, 0},
                               {environment.sinks.failure_fd(), POLLIN, 0},
                               {relay.fd(), POLLIN, 0}};
    const auto own = std::ssize(fds);
    for (const int fd : storm_task.awaited()) fds.push_back({fd, POLLIN, 0});
    poll_for(fds, storm_task.next_step() - environment.clock.now());
    if (std::any_of(fds.begin() + own, fds.end(), [](const pollfd& fd) { return fd.revents != 0; }))
      storm_task.wake();
    if (fds[1].revents != 0) environment.sinks.check();
    return fds[0].revents == 0 || frames_.fill();
  }

  FileDescriptor from_worker_;
  FileDescriptor to_worker_;
  FrameReader frames_{from_worker_.get()};
  Worker worker_{to_worker_.get()};
  uint64_t last_tuple_ = 0;
  uint64_t rested_at_ = 0;
};

}  // namespace

int run_task_process(const std::string& job_path, const Registry& registry) {
  // A script that never returns would not see the end of stdin.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  TaskProcess().run(job_path, registry);
  return EXIT_SUCCESS;
}

}  // namespace storm::cluster
