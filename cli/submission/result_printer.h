#pragma once

#include <set>

#include "cli/submission/cluster_client.h"
#include "engine/cluster/delivery.h"

namespace storm {

/// Prints the deliveries of a submission that is waited for.
class ResultPrinter {
 public:
  explicit ResultPrinter(ClusterClient& client) : client_(client) {}

  /// Prints the next, if one comes soon. Throws a RunError if the run has failed.
  void print_next();

  /// Once the run has come to its end.
  const std::optional<cluster::Summary>& summary() const { return summary_; }
  /// Nothing more is taken then, so nothing counts as printed that has not been.
  bool is_stdout_closed() const { return is_stdout_closed_; }

 private:
  ClusterClient& client_;
  std::optional<cluster::Summary> summary_;
  std::set<std::string> advice_;
  bool is_stdout_closed_ = false;
};

}  // namespace storm
