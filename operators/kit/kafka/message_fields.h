#pragma once

#include <span>
#include <vector>

#include "engine/api/output.h"
#include "engine/api/planning.h"
#include "operators/kit/kafka/byte_format.h"
#include "operators/kit/kafka/message.h"

namespace storm::kafka {

/// The row that a reader makes of a message.
class MessageFields {
 public:
  using Messages = std::span<rd_kafka_message_t* const>;

  static OptionSpec option();
  /// By that option and those of the formats.
  explicit MessageFields(const Planning& planning);

  std::vector<Field> fields() const;
  /// Whether it gives a row; and if not, what to reject it as, but for its origin.
  bool is_sound(const rd_kafka_message_t& message) const;
  BadRecord objection_to(const rd_kafka_message_t& message) const;
  /// One row for each of the messages, which are sound.
  void fill(const NewRows& rows, Messages messages, const std::string& topic, TextStore& text) const;

 private:
  enum class Part : uint8_t { Value, Key, Partition, Offset, Topic, Timestamp, Headers };

  bool is_sound(const rd_kafka_message_t& message, Part part) const;

  std::vector<Part> parts_;
  ByteFormat key_format_;
  ByteFormat value_format_;
};

}  // namespace storm::kafka
