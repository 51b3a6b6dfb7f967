#pragma once

#include <deque>
#include <map>
#include <optional>
#include <unordered_map>

#include "engine/api/context.h"
#include "engine/api/tracker.h"

namespace storm {

/// Tracks for a spout that does not do so itself. It keeps the spout's batches until their rows are acked,
/// lets rows out as the pending limit allows, and lets failed ones out again.
///
/// Rows must come in the order of their records, one for each.
class Replayer {
 public:
  struct Parcel {
    size_t stream;
    Slice rows;
  };

  Replayer(Context& context, size_t most_replays) : context_(context), most_replays_(most_replays) {}

  void add(size_t stream, std::shared_ptr<const Batch> batch);
  /// Takes the outcomes that have come. A row that has failed too often is rejected.
  void settle();
  /// The next rows to send, whose trees it has opened. Replays go first.
  std::optional<Parcel> next();

  /// The record of the first row that has never been sent.
  std::optional<uint64_t> first_unsent() const;
  size_t unsent_rows() const;
  void drop_unsent();
  bool done() const { return kept_.empty(); }

 private:
  struct Kept {
    size_t stream;
    std::shared_ptr<const Batch> batch;
    size_t unsettled;
  };

  /// By the record of each batch's last row.
  using KeptBatches = std::map<uint64_t, Kept>;

  /// Whether the row will be sent again.
  bool replay(const Kept& kept, uint64_t position);
  void count_settled(KeptBatches::iterator kept, size_t rows);

  Context& context_;
  size_t most_replays_;
  KeptBatches kept_;
  std::deque<Parcel> unsent_;
  std::deque<Parcel> replays_;
  /// By record, of those that have failed and are not settled.
  std::unordered_map<uint64_t, size_t> failures_;
};

}  // namespace storm
