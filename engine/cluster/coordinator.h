#pragma once

#include "engine/cluster/dispatch.h"
#include "engine/cluster/epoch.h"
#include "engine/cluster/roll_call.h"
#include "engine/cluster/status.h"

namespace storm::cluster {

using StatsTable = std::function<std::string(const RunStats&)>;

/// Leads a submitted run from one epoch to the next until it has ended. It keeps nothing that a successor
/// could not find in the Archive.
class Coordinator {
 public:
  /// The links are those of its process, which are made anew as that joins an epoch.
  Coordinator(const ProcessContext& process, std::optional<Links>& links, StatsTable stats_table);

  void take_frame(const Frame& frame);
  void take_pulse(bool is_active) { is_active_ = is_active; }
  void take_hello(Hello hello) { roll_call_.take(std::move(hello)); }
  void take_letter(size_t member, LetterKind kind, ByteReader in);
  /// After every event, and a few times a second.
  void step();

  /// If so, it uses the links.
  bool is_in_epoch() const { return epoch_.has_value(); }
  /// See Member::TransactionSource.
  std::shared_ptr<Transaction> transaction() const { return epoch_ ? epoch_->transaction() : nullptr; }

 private:
  Coroutine live();
  Coroutine run_epoch();
  Coroutine await_activation();
  void note_trouble();
  Summary summary();
  Status status();

  const ProcessContext& process_;
  std::optional<Links>& links_;
  StatsTable stats_table_;
  RollCall roll_call_{process_};
  Dispatch dispatch_{process_};
  Archive archive_{process_};
  std::optional<Epoch> epoch_;
  /// Absent until the first pulse.
  std::optional<bool> is_active_;
  std::optional<std::string> failure_;
  bool follows_failure_ = false;
  bool is_finished_ = false;
  std::string reported_trouble_;
  /// Last, since it refers to all else.
  Coroutine life_ = live();
};

}  // namespace storm::cluster
