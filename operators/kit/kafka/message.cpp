#include "operators/kit/kafka/message.h"

#include <bit>

namespace storm::kafka {
namespace {

size_t varint_bytes(size_t number) {
  return static_cast<size_t>(std::bit_width(2 * number + 1) + 6) / 7;
}

size_t bytes_with_length(Bytes bytes) {
  const size_t size = bytes.value_or("").size();
  return varint_bytes(size) + size;
}

}  // namespace

size_t Message::batch_bytes() const {
  constexpr size_t kBatchHeader = 61;
  // Its attributes, and the distances of its time and offset.
  constexpr size_t kSingleBytes = 3;
  size_t record =
      kSingleBytes + bytes_with_length(key) + bytes_with_length(value) + varint_bytes(headers.size());
  for (const Header& header : headers)
    record += bytes_with_length(header.name) + bytes_with_length(header.value);
  return kBatchHeader + varint_bytes(record) + record;
}

KeptMessage::KeptMessage(const Message& message)
    : key(message.key),
      value(message.value),
      timestamp(message.timestamp),
      headers(message.headers.begin(), message.headers.end()) {}

KeptMessage::KeptMessage(const rd_kafka_message_t& message)
    : key(key_of(message)),
      value(value_of(message)),
      timestamp(std::max<int64_t>(timestamp_of(message), 0)),
      headers(headers_of(message)) {}

std::vector<Header> headers_of(const rd_kafka_message_t& message) {
  std::vector<Header> headers;
  rd_kafka_headers_t* all = nullptr;
  if (rd().message_headers(&message, &all) != RD_KAFKA_RESP_ERR_NO_ERROR) return headers;
  const char* name = nullptr;
  const void* value = nullptr;
  size_t size = 0;
  while (rd().header_get_all(all, headers.size(), &name, &value, &size) == RD_KAFKA_RESP_ERR_NO_ERROR)
    headers.push_back({name, std::optional<std::string>(bytes_at(value, size))});
  return headers;
}

}  // namespace storm::kafka
