#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "engine/config/log_entry.h"

namespace storm {

/// The right to read a source, which one run at a time has. It is given up when this goes.
class Lease {
 public:
  virtual ~Lease() = default;

  /// False while another run has it. It may wait a few seconds, and throws a RunError if it cannot ask.
  virtual bool try_take() = 0;
  /// Whether the run that had it has shown life meanwhile. If not, it may be this one's predecessor.
  virtual bool has_met_live_run() const = 0;
  /// Once it is taken: what has become of it, if it has been lost since. Does not wait.
  virtual std::optional<std::string> loss() const = 0;
};

struct LeasePlan {
  /// For people: `the group "printers"`.
  std::string subject;
  /// The same in all runs that take turns with it, and in no others.
  std::string job;
  std::function<std::unique_ptr<Lease>(const Log&)> make;
};

}  // namespace storm
