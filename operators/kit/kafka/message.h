#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "operators/kit/kafka/library.h"

namespace storm::kafka {

/// Absent for null.
using Bytes = std::optional<std::string_view>;

struct Header {
  /// It ends at its first NUL.
  std::string name;
  std::optional<std::string> value;
};

/// One to be written. It refers to what it holds.
struct Message {
  Bytes key;
  Bytes value;
  /// 0 for the time at which it is written.
  int64_t timestamp = 0;
  std::span<const Header> headers;

  /// Of a batch that holds only this message, in Kafka's record format 2.
  size_t batch_bytes() const;
};

/// One that is kept to be written again.
struct KeptMessage {
  explicit KeptMessage(const Message& message);
  explicit KeptMessage(const rd_kafka_message_t& message);

  Message view() const { return {key, value, timestamp, headers}; }

  std::optional<std::string> key;
  std::optional<std::string> value;
  int64_t timestamp;
  std::vector<Header> headers;
};

inline Bytes bytes_at(const void* data, size_t size) {
  return data == nullptr ? Bytes() : std::string_view(static_cast<const char*>(data), size);
}
inline Bytes key_of(const rd_kafka_message_t& message) {
  return bytes_at(message.key, message.key_len);
}
inline Bytes value_of(const rd_kafka_message_t& message) {
  return bytes_at(message.payload, message.len);
}
/// Negative if it has none.
inline int64_t timestamp_of(const rd_kafka_message_t& message) {
  return rd().message_timestamp(&message, nullptr);
}
std::vector<Header> headers_of(const rd_kafka_message_t& message);

}  // namespace storm::kafka
