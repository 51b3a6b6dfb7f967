#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "engine/api/coroutine.h"
#include "engine/cluster/payload.h"
#include "engine/cluster/task_map.h"

namespace storm::cluster {

/// A spout's questions to the bolts. Storm carries nothing back to a spout but acks and fails, and a fail may
/// be a loss, so only a yes is ever believed. Several questions may be open at once.
class Probes {
 public:
  /// Sends a payload to a Storm task, and gives the message whose outcome will be taken.
  using Send = std::function<uint64_t(size_t storm_task, std::string_view payload)>;

  Probes(size_t spout, Send send, std::function<void()> repeat_markers)
      : spout_(spout), send_(std::move(send)), repeat_markers_(std::move(repeat_markers)) {}

  /// Pauses until every task of the bolt has said yes.
  Coroutine ask(const StormComponent& bolt, Question question, std::string details = {});
  /// Finds the greatest that a figure is in any task of the bolt: a bound that each kept to at some moment
  /// during the call. It takes the fewer questions the nearer `value` already is.
  Coroutine learn(const StormComponent& bolt, Figure figure, int64_t& value);
  void take_outcome(uint64_t message, bool failed);

 private:
  std::string payload_of(Question question, std::string_view details) const;
  /// Asks the Storm tasks once, and leaves those that have not said yes.
  Coroutine poll(std::vector<size_t>& storm_tasks, std::string payload);
  Coroutine compare(const StormComponent& bolt, Figure figure, int64_t bound, bool& within);

  size_t spout_;
  Send send_;
  std::function<void()> repeat_markers_;
  /// By message: whether it was acked, once that is known.
  std::unordered_map<uint64_t, std::optional<bool>> answers_;
};

}  // namespace storm::cluster
