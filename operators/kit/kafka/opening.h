#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "operators/kit/kafka/consumer.h"

namespace storm::kafka {

/// A topic as it was when a reader began. One task asks the brokers, for all of them.
struct Opening {
  /// Waits for the answers. Throws a RunError that names the cause.
  Opening(Consumer& consumer, const std::optional<std::string>& group, bool until_end);

  std::string cluster_id;
  /// By partition. For a reader that ends, or that has read so far, they reach past open transactions.
  std::vector<Extent> extents;
  std::vector<std::optional<Committed>> committed;
  /// For the tasks' pollers.
  std::stop_source closing;
};

}  // namespace storm::kafka
