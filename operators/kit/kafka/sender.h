#pragma once

#include <optional>

#include "engine/api/coroutine.h"
#include "operators/kit/kafka/client.h"

namespace storm::kafka {

/// What a producer has unless the properties say otherwise.
Properties producer_defaults();

/// A topic to write to.
struct Target {
  Endpoint endpoint;
  std::string topic;

  /// The largest batch of one message that it takes, given its max.message.bytes if that is known.
  size_t most_bytes(std::optional<size_t> limit) const;
};

/// Takes one task's messages in order, and waits for nothing once it is made. What it cannot deliver is a
/// RunError.
class Sender {
 public:
  enum class Outcome : uint8_t { Taken, NoRoom, TooLargeForQueue, TooLargeForClient, TooLargeForTopic };

  virtual ~Sender() = default;

  virtual Outcome send(const Message& message) = 0;
  /// Pauses until it is worth trying again after NoRoom.
  virtual Coroutine room() = 0;
  /// Whether a crash now would lose some that a checkpoint or a commit would count as written; and the wait
  /// until not.
  virtual bool holds_messages() const = 0;
  virtual Coroutine drain() = 0;

  // As those of a Bolt.
  virtual std::optional<Instant> alarm() const = 0;
  virtual std::optional<int> awaited() const = 0;
  virtual void wake() = 0;
};

}  // namespace storm::kafka
