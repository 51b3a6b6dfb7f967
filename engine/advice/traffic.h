#pragma once

#include <optional>
#include <vector>

#include "engine/advice/key_sample.h"
#include "engine/plan/plan.h"
#include "engine/runtime/progress/message.h"

namespace storm {

/// Watches what travels on each stream of a run, in bounded memory.
class Traffic {
 public:
  /// One stream as the user wrote it.
  struct Stream {
    /// The edge that ends at its receiver, which starts at a combiner if it has one.
    const Edge* edge;
    /// Before any combiner, and with each copy of a broadcast tuple.
    uint64_t sent = 0;
    std::vector<uint64_t> by_task;
    /// The fields that route it or else, into a bolt that keeps totals, their key.
    size_t key_width = 0;
    std::optional<KeySample> keys;
  };

  explicit Traffic(const Plan& plan);

  /// For LocalOptions::on_rows.
  void see(const Envelope& envelope);
  const std::vector<Stream>& streams() const { return streams_; }

 private:
  struct Tap {
    std::optional<size_t> sent;
    std::optional<size_t> delivered;
  };

  void add_stream(const Plan& plan, const Edge& edge);

  std::vector<Stream> streams_;
  /// By component and input.
  std::vector<std::vector<Tap>> taps_;
};

}  // namespace storm
