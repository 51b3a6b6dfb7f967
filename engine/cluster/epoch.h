#pragma once

#include <deque>

#include "engine/cluster/archive.h"
#include "engine/cluster/state_transfer.h"
#include "engine/runtime/checkpoint/recorder.h"

namespace storm::cluster {

/// The coordinator's side of one stretch of a run: from a checkpoint until a process is replaced, a task
/// fails or the run ends. All members have joined it.
class Epoch {
 public:
  struct Terms {
    /// The user has accepted that children start afresh.
    bool accepts_loss = false;
    Log log;
  };

  Epoch(const ProcessContext& process, Links& links, Archive& archive, Terms terms);

  /// Ends with the run, whose journal then says so. It throws if the run fails.
  Coroutine run();
  void take_letter(size_t member, LetterKind kind, ByteReader in);
  /// While the topology is not active, the tasks stand still at a checkpoint.
  void set_active(bool is_active) { is_active_ = is_active; }

  /// If so, `run` must be resumed and not dropped.
  bool is_storing() const { return is_storing_; }
  bool has_started() const { return started_.has_value(); }
  bool stands_at_checkpoint() const { return stands_at_checkpoint_; }
  /// Why the last checkpoint has not been written, or nothing.
  const std::string& trouble() const { return trouble_; }
  std::shared_ptr<Transaction> transaction() const;
  /// What the submission had done before, and with these counts of the epoch on top.
  Journal::Entry progress(const Tally& tally) const;

 private:
  struct MemberState {
    StateTransfer transfer;
    std::optional<uint64_t> input_bytes;
  };

  bool state_lasts() const { return process_.job.settings.state_lasts(); }
  bool is_time_up() const;
  void tell_all(const ByteWriter& letter);
  /// For after each change of the conductor.
  void send_orders();
  /// Pauses until the members, or those with a spout that commits, are done with it.
  Coroutine ask(const ByteWriter& request, bool committers_only = false);
  Coroutine give_notice(bool is_last_checkpoint, const std::vector<SpoutStop>& stops);
  Coroutine until_all(size_t& count);

  // In epoch_start.cpp.
  Coroutine start();
  std::optional<Checkpoint> choose_checkpoint();
  void tell_of_resuming(const Checkpoint& checkpoint) const;
  Coroutine restore(size_t member, const std::optional<Checkpoint>& checkpoint, Duration began);
  void take_readiness(size_t member, ByteReader in);

  Coroutine stop_at_barrier();
  Coroutine take_tally(Tally& tally);
  /// For all that follows the tally of a barrier.
  Coroutine store_checkpoint(Tally tally, bool is_new, std::optional<Receipts> receipts);
  /// Tries again and again, unless the run has no need of it any more.
  Coroutine store(const Checkpoint* checkpoint);
  BoltHoldings holdings(const Tally& tally) const;
  Coroutine finish();

  const ProcessContext& process_;
  Links& links_;
  Archive& archive_;
  Terms terms_;
  Conductor conductor_{process_.plan()};
  std::shared_ptr<Ledger> ledger_;
  std::optional<Recorder> recorder_;
  std::deque<MemberState> members_;
  /// That of the checkpoint that it goes on from.
  Journal::Entry base_;
  std::optional<Duration> started_;
  Duration last_checkpoint_{};
  Duration due_{};
  bool is_active_ = true;
  bool is_storing_ = false;
  bool stands_at_checkpoint_ = false;
  /// No barrier follows; the run has stopped at the last one.
  bool is_ending_ = false;
  bool has_stopped_ = false;
  std::string trouble_;

  // What the members have told, and how many have.
  SpoutNews news_;
  Tally tally_;
  std::vector<SpoutStop> stops_;
  Duration pause_{};
  Checkpoint saved_;
  std::string obstacle_;
  size_t ready_ = 0;
  size_t tallied_ = 0;
  size_t have_saved_ = 0;
  size_t done_ = 0;
};

}  // namespace storm::cluster
