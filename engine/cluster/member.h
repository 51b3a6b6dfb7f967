#pragma once

#include <poll.h>

#include <deque>

#include "engine/cluster/channels.h"
#include "engine/cluster/output_relay.h"
#include "engine/cluster/state_transfer.h"
#include "engine/runtime/checkpoint/commits.h"

namespace storm::cluster {

/// A Storm task's part in one epoch: it drives the dataflow of its own tasks as the coordinator says.
/// Whatever they throw ends their turns, and is told to the coordinator.
class Member {
 public:
  /// Gives that of the epoch, for the coordinator's own member. It may be null.
  using TransactionSource = std::function<std::shared_ptr<Transaction>()>;

  Member(const ProcessContext& process, Links& links, TransactionSource transaction);
  Member(const Member&) = delete;
  Member& operator=(const Member&) = delete;
  ~Member();

  void take_letter(size_t peer, LetterKind kind, ByteReader in);
  /// Does what is due, with at most one turn of a task.
  void step();

  /// How long to wait for the next step at most. Adds the descriptors to wait for, which are for `wake` then.
  Duration await(std::vector<pollfd>& fds) const;
  void wake(std::span<const pollfd> fds);
  bool is_busy() const { return is_going_ && tasks_->dataflow.is_busy(); }
  bool has_tasks() const { return tasks_.has_value(); }
  /// See Hello.
  std::vector<TaskStats> counts() const;

 private:
  struct Tasks {
    Tasks(Member& member, Duration began);

    std::shared_ptr<Transaction> transaction;
    RealClock clock;
    Sinks sinks;
    Environment environment;
    Channels channels;
    Dataflow dataflow;
    Commits commits;
  };

  /// Does the work unless some has thrown before, and tells the coordinator what it throws.
  void guard(const std::function<void()>& work);
  void tell(ByteWriter letter) { links_.send(process_.task_map.coordinator(), std::move(letter)); }
  void take_turn();
  void restore(ByteReader in);
  void place_tasks();
  void go(const SpoutNews& news);
  Coroutine live(bool saves_first);
  Coroutine save();
  void tell_tally(Duration pause);
  Coroutine serve(LetterKind kind, std::string details);

  const ProcessContext& process_;
  Links& links_;
  TransactionSource transaction_;
  OutputRelay relay_{process_, links_};
  StateTransfer transfer_;
  std::optional<Tasks> tasks_;
  bool is_going_ = false;
  bool has_failed_ = false;
  /// The last that has been raised, and the last that it has saved at.
  uint64_t barrier_ = 0;
  uint64_t saved_barrier_ = 0;
  Commits::Positions read_at_barrier_;
  std::deque<std::pair<LetterKind, std::string>> requests_;
  /// Last, since it refers to all else.
  Coroutine life_;
};

}  // namespace storm::cluster
