#include "engine/cluster/task_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <random>

#include "engine/cluster/coordinator.h"
#include "engine/cluster/member.h"

namespace storm::cluster {
namespace {

/// With room for a whole batch, neither side has to wait for the other in the middle of one.
constexpr int kPipeBytes = kMiB;

/// How often silent peers are probed. A process says hello as often until its tasks are made, and less often
/// then.
constexpr Duration kBeat = std::chrono::milliseconds(200);
constexpr uint64_t kBeatsPerHello = 5;
/// The coordinator's times are kept to within this.
constexpr Duration kCoordinatorStep = std::chrono::milliseconds(20);

/// Takes a standard descriptor out of the reach of a topology that names /dev/stdin or /dev/stdout.
FileDescriptor take_over(int standard, int replacement) {
  FileDescriptor own(fcntl(standard, F_DUPFD_CLOEXEC, 0));
  dup2(replacement, standard);
  fcntl(own.get(), F_SETPIPE_SZ, kPipeBytes);
  return own;
}

class TaskProcess {
 public:
  TaskProcess(const ProcessContext& process, const StatsTable& stats_table) : process_(process) {
    if (process.start.storm_task == process.task_map.coordinator())
      coordinator_.emplace(process, links_, stats_table);
  }

  /// Until the worker has gone.
  void run(int from_worker, FrameReader& frames) {
    Worker& worker = process_.worker;
    do {
      while (const std::optional<Frame> frame = frames.next()) take_frame(*frame);
      for (const std::string& tuple : worker.take_own_tuples()) take_tuple(ByteReader(tuple));
      if (member_) member_->step();
      if (coordinator_) coordinator_->step();
      if (clock_.now() >= next_beat_) beat();
      if ((!member_ || !member_->is_busy()) && std::exchange(rested_at_, tuples_) != tuples_)
        worker.rest(tuples_);
    } while (worker.flush() && (!wait(from_worker) || frames.fill()));
  }

 private:
  void take_frame(const Frame& frame) {
    if (frame.kind != FrameKind::Tuple) {
      if (coordinator_) coordinator_->take_frame(frame);
      return;
    }
    ++tuples_;
    take_tuple(ByteReader(frame.body));
  }

  void take_tuple(ByteReader in) {
    const auto kind = static_cast<TupleKind>(in.count());
    if (kind == TupleKind::Pulse) return coordinator_->take_pulse(in.flag());
    if (kind == TupleKind::Hello) return coordinator_->take_hello(Hello::read(in));
    if (kind == TupleKind::Call) return take_call(in);
    if (!links_) return;
    links_->take(kind, in, [&](size_t peer, ByteReader letter) {
      const auto letter_kind = static_cast<LetterKind>(letter.count());
      if (letter_kind < LetterKind::Ready) return member_->take_letter(peer, letter_kind, letter);
      coordinator_->take_letter(peer, letter_kind, letter);
    });
  }

  void take_call(ByteReader in) {
    const uint64_t epoch = in.count();
    if (in.count() != life_ || (links_ && epoch <= links_->epoch())) return;
    // Its coordinator may be through with the last epoch only later, and calls again.
    if (coordinator_ && coordinator_->is_in_epoch()) return;
    member_.reset();
    links_.emplace(process_.worker, process_.start.storm_task, epoch);
    member_.emplace(process_, *links_,
                    [this] { return coordinator_ ? coordinator_->transaction() : nullptr; });
    say_hello();
  }

  void beat() {
    next_beat_ = clock_.now() + kBeat;
    if (links_) links_->probe_silent();
    if (++beats_ % kBeatsPerHello == 0 || !member_ || !member_->has_tasks()) say_hello();
  }

  void say_hello() const {
    ByteWriter out = begin_with(TupleKind::Hello);
    Hello{process_.start.storm_task, life_, links_ ? links_->epoch() : 0, process_.start.worker,
          member_ ? member_->counts() : std::vector<TaskStats>()}
        .write(out);
    process_.worker.emit(process_.task_map.coordinator(), kControlStream, out.bytes());
  }

  /// True if there is something to read from the worker.
  bool wait(int from_worker) {
    std::vector<pollfd> fds = {{from_worker, POLLIN, 0}, {process_.wakeup.fd(), POLLIN, 0}};
    const size_t own = fds.size();
    Duration timeout = process_.worker.has_own_tuples() ? Duration() : next_beat_ - clock_.now();
    if (coordinator_) timeout = std::min(timeout, kCoordinatorStep);
    if (member_) timeout = std::min(timeout, member_->await(fds));
    poll_for(fds, timeout);
    if (fds[1].revents != 0) process_.wakeup.lower();
    if (member_) member_->wake(std::span(fds).subspan(own));
    return fds[0].revents != 0;
  }

  const ProcessContext& process_;
  RealClock clock_;
  uint64_t life_ = (uint64_t{std::random_device()()} << 32) | std::random_device()();
  Instant next_beat_{};
  uint64_t beats_ = 0;
  uint32_t tuples_ = 0;
  uint32_t rested_at_ = 0;
  std::optional<Links> links_;
  std::optional<Coordinator> coordinator_;
  std::optional<Member> member_;
};

}  // namespace

int run_task_process(const std::string& resources, const Registry& registry, const StatsTable& stats_table) {
  // A script that never returns would not see the end of stdin.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const FileDescriptor from_worker =
      take_over(STDIN_FILENO, FileDescriptor(open("/dev/null", O_RDONLY)).get());
  const FileDescriptor to_worker = take_over(STDOUT_FILENO, STDERR_FILENO);
  FrameReader frames(from_worker.get());
  std::optional<Frame> first;
  while (!(first = frames.next())) {
    if (!frames.fill()) return EXIT_SUCCESS;
  }
  const Start start = Start::read(first->body);
  Worker worker(to_worker.get(), start.storm_task);
  try {
    const Job job = Job::read(read_file(resources + "/job"), resources);
    const Plan plan = job.plan(registry);
    const TaskMap task_map(plan);
    const Event wakeup;
    const ProcessContext process{job, task_map, start, worker, wakeup};
    TaskProcess(process, stats_table).run(from_worker.get(), frames);
  } catch (const std::exception& error) {
    worker.fail_run(error.what());
    worker.flush();
  }
  return EXIT_SUCCESS;
}

}  // namespace storm::cluster
