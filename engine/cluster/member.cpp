#include "engine/cluster/member.h"

#include <set>

#include "engine/cluster/archive.h"
#include "engine/runtime/checkpoint/task_states.h"

namespace storm::cluster {
namespace {

/// Sets what the tasks need to know before Dataflow's constructor makes them.
Environment& prepared(Environment& environment, Transaction* transaction, Duration began) {
  environment.transaction = transaction;
  environment.began = began;
  return environment;
}

}  // namespace

Member::Tasks::Tasks(Member& member, Duration began)
    : transaction(member.transaction_()),
      sinks(member.process_.worker.fd(),
            [&relay = member.relay_](int /*fd*/, std::string_view rows) {
              relay.print(rows);
              return true;
            }),
      environment(member.process_.plan(), member.process_.job.settings, clock, sinks,
                  [&relay = member.relay_](const LogEntry& entry) { relay.log(entry.text()); }),
      channels(environment, member.process_.task_map, member.process_.start.storm_task, member.links_),
      dataflow(prepared(environment, transaction.get(), began), {.threads = 1, .network = &channels}),
      commits(environment, dataflow) {}

Member::Member(const ProcessContext& process, Links& links, TransactionSource transaction)
    : process_(process),
      links_(links),
      transaction_(std::move(transaction)),
      transfer_(links, process.task_map.coordinator(), LetterKind::SavedPiece, process.start.scratch) {}

Member::~Member() {
  relay_.close();
}

void Member::guard(const std::function<void()>& work) {
  if (has_failed_) return;
  try {
    work();
  } catch (const std::exception& error) {
    has_failed_ = true;
    is_going_ = false;
    relay_.send();
    ByteWriter out = begin_with(LetterKind::Failed);
    out.put_bytes(error.what());
    tell(std::move(out));
  }
}

void Member::take_letter(size_t peer, LetterKind kind, ByteReader in) {
  guard([&] {
    switch (kind) {
      case LetterKind::Messages:
        return tasks_->channels.take(peer, in, tasks_->dataflow);
      case LetterKind::RestoredPiece:
        return transfer_.take_piece(in);
      case LetterKind::Restore:
        return restore(in);
      case LetterKind::Go:
        return go(SpoutNews::read(in));
      case LetterKind::Printed:
        return relay_.note_printed();
      case LetterKind::Orders: {
        const Orders orders = take_orders(in);
        barrier_ = orders.barrier;
        return tasks_->dataflow.obey(orders, tasks_->clock.now());
      }
      default:
        requests_.emplace_back(kind, in.rest());
    }
  });
}

void Member::restore(ByteReader in) {
  const Duration began(in.integer());
  const bool has_checkpoint = in.flag();
  // Any worker may come to have the coordinator.
  if (process_.job.folder) require_reachable(*process_.job.folder, process_.start.worker);
  Tasks& tasks = tasks_.emplace(*this, began);
  place_tasks();
  SpoutNews news;
  // It moves the spouts back, and so comes before they are restored.
  if (!process_.job.settings.state_lasts()) news.written = tasks.commits.resume();
  if (has_checkpoint) restore_task_states(transfer_.take_part(), tasks.environment, tasks.dataflow);
  tasks.sinks.begin();

  const Resumption& resumption = tasks.environment.resumption;
  for (const auto [index, task] : tasks.dataflow.tasks()) {
    const Component& component = process_.plan().components[index];
    const size_t source = component.first_source + task;
    if (component.is_spout())
      news.sources.push_back({source, resumption.has(source), resumption.finite_splits(source)});
  }
  ByteWriter out = begin_with(LetterKind::Ready);
  out.put_count(tasks.environment.read_progress.total);
  news.write(out);
  tell(std::move(out));
  life_ = live(!has_checkpoint);
}

/// All that a task needs to know is which others are in its own worker.
void Member::place_tasks() {
  const std::set<size_t> near(process_.start.neighbours.begin(), process_.start.neighbours.end());
  Plan placed = process_.plan();
  for (size_t index = 0; index < placed.components.size(); ++index) {
    Component& component = placed.components[index];
    component.executors.clear();
    for (size_t task = 0; task < component.tasks; ++task)
      component.executors.push_back(
          {near.contains(process_.task_map.storm_task_of({index, task})) ? 0U : 1U, task});
  }
  tasks_->dataflow.rebalance(placed, tasks_->clock.now());
}

void Member::go(const SpoutNews& news) {
  Resumption& resumption = tasks_->environment.resumption;
  for (const auto& [source, is_resumed, finite_splits] : news.sources)
    is_resumed ? resumption.add(source, finite_splits) : resumption.add_saved(source, finite_splits);
  resume_windows(tasks_->dataflow, news.written);
  is_going_ = true;
}

void Member::step() {
  guard([&] {
    if (is_going_) take_turn();
    if (!life_.done()) life_.resume();
    life_.done();  // Throws what it threw.
    if (tasks_) tasks_->channels.post();
    relay_.send_if_free();
  });
}

void Member::take_turn() {
  Dataflow& dataflow = tasks_->dataflow;
  const Instant now = tasks_->clock.now();
  dataflow.wake_due(now);
  const std::optional<Dataflow::Turn> turn = dataflow.begin_turn(now);
  if (!turn) return;
  // The credit for what it has been handed is not to wait for the turn.
  tasks_->channels.post();
  process_.worker.flush();
  std::vector<Envelope> outbox;
  const Duration start = thread_time();
  const std::optional<Pause> pause = turn->task->run(outbox);
  dataflow.end_turn(*turn, pause, outbox, thread_time() - start, tasks_->clock.now());
}

Duration Member::await(std::vector<pollfd>& fds) const {
  if (!is_going_) return Duration::max();
  const Dataflow& dataflow = tasks_->dataflow;
  fds.push_back({tasks_->sinks.failure_fd(), POLLIN, 0});
  for (const auto& [slot, fd] : dataflow.awaited()) fds.push_back({fd, POLLIN, 0});
  if (dataflow.has_turn()) return {};
  const std::optional<Instant> next = earlier(dataflow.next_deadline(), tasks_->channels.next_post());
  return next ? *next - tasks_->clock.now() : Duration::max();
}

void Member::wake(std::span<const pollfd> fds) {
  if (fds.empty()) return;
  guard([&] {
    if (fds.front().revents != 0) tasks_->sinks.check();
    const std::map<size_t, int> awaited = tasks_->dataflow.awaited();
    for (size_t next = 1; const auto& [slot, fd] : awaited) {
      if (fds[next++].revents != 0) tasks_->dataflow.wake(slot, tasks_->clock.now());
    }
  });
}

std::vector<TaskStats> Member::counts() const {
  if (!tasks_) return {};
  return collect(tasks_->dataflow.tasks(), [&](TaskAddress address) {
    return tasks_->dataflow.stats_of(address, tasks_->clock.now());
  });
}

Coroutine Member::live(bool saves_first) {
  if (saves_first) co_await save();
  while (true) {
    if (saved_barrier_ < barrier_ && tasks_->dataflow.stands_still()) {
      saved_barrier_ = barrier_;
      co_await save();
    } else if (!requests_.empty()) {
      auto request = std::move(requests_.front());
      requests_.pop_front();
      co_await serve(request.first, std::move(request.second));
      tell(begin_with(LetterKind::Done));
    } else {
      co_await Pause::yield();
    }
  }
}

void Member::tell_tally(Duration pause) {
  Environment& environment = tasks_->environment;
  std::vector<SpoutStop> stops;
  for (const TaskAddress address : tasks_->dataflow.tasks()) {
    Task& task = tasks_->dataflow.task(address);
    const size_t source = environment.plan.components[address.component].first_source + address.task;
    if (task.spout() != nullptr && environment.resumption.has(source) && !task.has_ended())
      stops.push_back({address.component, task.spout()->window_keeper()->is_behind()});
  }
  ByteWriter out = begin_with(LetterKind::Tally);
  out.put_int(pause.count() + environment.preparing_time.exchange(0));
  put_plain(out, take_tally(environment, tasks_->dataflow));
  put_plain(out, stops);
  tell(std::move(out));
}

/// The tasks go on once all members have told their tally.
Coroutine Member::save() {
  const Instant began = tasks_->clock.now();
  std::optional<Checkpoint> part;
  std::string obstacle;
  try {
    part = save_task_states(tasks_->environment, tasks_->dataflow);
  } catch (const RunError& error) {
    obstacle = error.what();
  }
  read_at_barrier_ = tasks_->commits.positions();
  const std::vector<uint64_t> sizes = tasks_->sinks.sizes();
  tell_tally(tasks_->clock.now() - began);

  if (!sizes.empty()) {
    Coroutine writing = process_.in_background([&] { tasks_->sinks.await(sizes, true); });
    co_await std::move(writing);
    tasks_->sinks.check();
    co_await relay_.until_printed();
  }
  if (part) co_await transfer_.send(std::move(*part));
  ByteWriter out = begin_with(LetterKind::Saved);
  out.put_bytes(obstacle);
  tell(std::move(out));
}

Coroutine Member::serve(LetterKind kind, std::string details) {
  ByteReader in(details);
  Tasks& tasks = *tasks_;
  std::optional<std::function<void()>> work;
  if (kind == LetterKind::Notice) {
    tasks.environment.at_last_checkpoint = in.flag();
    for (const auto [spout, is_behind] : take_plain<SpoutStop>(in))
      tasks.environment.resumption.note_stop(spout, is_behind);
  } else if (kind == LetterKind::Close) {
    work = [&] { tasks.sinks.close(); };
  } else if (process_.job.settings.state_lasts()) {
    work = tasks.commits.of_checkpoint(std::move(read_at_barrier_));
  } else {
    const BoltHoldings holdings = take_plain<BoltHoldings::value_type>(in);
    work = kind == LetterKind::CommitEnd ? tasks.commits.of_end(holdings)
                                         : tasks.commits.advance(std::move(read_at_barrier_), holdings);
  }
  if (work) co_await process_.in_background(std::move(*work));
  if (kind != LetterKind::Close) co_return;
  co_await relay_.until_printed();
  tell_tally({});
}

}  // namespace storm::cluster
