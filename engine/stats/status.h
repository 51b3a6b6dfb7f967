#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/plan/plan.h"

namespace storm {

/// For how long a checkpoint may be under way, or a broker away, before the run counts as unhealthy.
constexpr Duration kHealthPatience = std::chrono::seconds(30);

/// A broker that a task cannot reach.
struct Outage {
  Instant since{};
  std::string cause;
};

struct ComponentStatus {
  std::string id;
  std::string type;
  bool is_spout = false;
  bool has_broker = false;
  /// The longest of any of its tasks.
  std::optional<Outage> outage;
  /// A spout's backlog, or what is queued for a bolt.
  uint64_t waiting = 0;
  std::optional<int64_t> event_time;
  /// The file or partition that its event time waits for.
  std::optional<std::string> slowest_source;
};

/// How a run is doing, with no key or row in it. Instants are on the run's clock.
struct RunStatus {
  enum class Phase : uint8_t { Starting, StandingBy, Running, Stopping };

  /// Of one that has yet to begin.
  explicit RunStatus(const Plan& plan);

  std::string topology;
  Phase phase = Phase::Starting;
  /// The time of day at which its clock began, and the instant at which all this held.
  Duration epoch{};
  Instant taken{};
  /// When the last checkpoint or commit that was completed had begun, and when one did that is not yet.
  std::optional<Instant> confirmed_at;
  std::optional<Instant> unconfirmed_since;
  /// Those that the user wrote.
  std::vector<ComponentStatus> components;

  /// Why it is unhealthy, if it is and nothing has changed by `now`.
  std::optional<std::string> problem(Instant now) const;
  /// The document that `/status` gives.
  std::string json(Instant now) const;
};

}  // namespace storm
