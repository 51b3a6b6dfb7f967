#pragma once

#include <optional>
#include <vector>

#include "engine/api/planning.h"
#include "operators/kit/formats/json_rows.h"
#include "operators/kit/kafka/byte_format.h"
#include "operators/kit/kafka/message.h"

namespace storm::kafka {

/// Which fields a writer puts in which part of a message.
struct MessagePlan {
  static std::vector<OptionSpec> options();
  explicit MessagePlan(const Planning& planning);

  std::optional<FieldRef> key;
  /// Without, the value is the whole row as JSON.
  std::optional<FieldRef> value;
  std::optional<FieldRef> headers;
  std::optional<FieldRef> timestamp;
  ByteFormat key_format;
  ByteFormat value_format;
  /// By input.
  std::vector<Schema> schemas;
};

/// Makes the messages of one task.
class MessageMaker {
 public:
  MessageMaker(const MessagePlan& plan, Context& context);

  /// Valid until the next call. Nothing if the row has been rejected. `columns` are those of the rows.
  std::optional<Message> make(const Rows& rows, std::span<const Value* const> columns, size_t row);

 private:
  struct Room {
    std::string text;
    std::string bytes;
  };

  /// False if it is not in that format.
  static bool read_bytes(const Value& value, ByteFormat format, Room& room, Bytes& bytes);

  const MessagePlan& plan_;
  Context& context_;
  /// By input.
  std::vector<JsonRows> json_;
  Room key_;
  Room value_;
  std::vector<Header> headers_;
};

}  // namespace storm::kafka
