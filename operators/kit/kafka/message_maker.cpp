#include "operators/kit/kafka/message_maker.h"

#include <fmt/core.h>

#include "engine/base/text.h"
#include "operators/kit/kafka/header_map.h"
#include "operators/kit/types/conversion.h"

namespace storm::kafka {
namespace {

OptionSpec part_option(std::string name, std::string help) {
  return {.name = std::move(name), .type = OptionType::Field, .help = std::move(help), .may_change = true};
}

std::optional<FieldRef> field_in(const Planning& planning, std::string_view option) {
  return planning.options().has(option) ? std::optional(planning.field(planning.options().node(option)))
                                        : std::nullopt;
}

/// As Message::timestamp. Nothing if it is no time that a message can have.
std::optional<int64_t> timestamp_in(const Value& value, FieldType type) {
  std::optional<Value> time = value;
  if (type != FieldType::Time) {
    TextStore store;
    std::string currency;
    time = convert(value, FieldType::Time, {}, store, currency);
  }
  if (time && time->is_null()) return 0;
  return time && time->is_int() && time->as_int() >= 0 ? std::optional(time->as_int()) : std::nullopt;
}

}  // namespace

std::vector<OptionSpec> MessagePlan::options() {
  return {
      part_option("key", "The field whose text is the message's key, which picks its partition."),
      part_option(
          "value",
          "The field whose text is the message's value, in place of the whole tuple. Null is a tombstone."),
      part_option("headers", "The field that has the message's headers, as a map."),
      part_option("timestamp", "The field that has the message's time; by default that of writing."),
      key_format_option(),
      value_format_option()};
}

MessagePlan::MessagePlan(const Planning& planning)
    : key(field_in(planning, "key")),
      value(field_in(planning, "value")),
      headers(field_in(planning, "headers")),
      timestamp(field_in(planning, "timestamp")),
      key_format(format_in(planning.options(), "key-format")),
      value_format(format_in(planning.options(), "value-format")),
      schemas(collect(planning.inputs(), &Input::schema)) {
  if (!value) planning.demand_whole();
  if (!value && value_format != ByteFormat::Text)
    planning.error("value-format", R"("value-format" needs "value", the field that is in that format)");
  if (!key && key_format != ByteFormat::Text)
    planning.error("key-format", R"("key-format" needs "key", the field that is in that format)");
}

MessageMaker::MessageMaker(const MessagePlan& plan, Context& context)
    : plan_(plan), context_(context), json_(plan.schemas.begin(), plan.schemas.end()) {}

bool MessageMaker::read_bytes(const Value& value, ByteFormat format, Room& room, Bytes& bytes) {
  if (value.is_null()) return true;
  if (!value.is_text()) room.text = to_text(value);
  bytes = decode(value.is_text() ? value.as_text() : room.text, format, room.bytes);
  return bytes.has_value();
}

std::optional<Message> MessageMaker::make(const Rows& rows, std::span<const Value* const> columns,
                                          size_t row) {
  const auto at = [&](const FieldRef& field) -> const Value& { return rows.column(field)[row]; };
  const auto reject = [&](const FieldRef& field, std::string_view what) {
    context_.reject({rows.origin(row), rows.record(row),
                     fmt::format("{} is {}, which is {}", quote(field.name), describe(at(field)), what)});
    return std::nullopt;
  };
  Message message;
  if (plan_.key && !read_bytes(at(*plan_.key), plan_.key_format, key_, message.key))
    return reject(*plan_.key, plan_.key_format == ByteFormat::Hex ? "not hex" : "not base64");
  if (!plan_.value) {
    value_.text.clear();
    json_[rows.input()].append(value_.text, columns, row);
    message.value = value_.text;
  } else if (!read_bytes(at(*plan_.value), plan_.value_format, value_, message.value)) {
    return reject(*plan_.value, "not base64");
  }
  if (plan_.headers && !read_headers(at(*plan_.headers), headers_))
    return reject(*plan_.headers, "no map of headers");
  message.headers = headers_;
  if (!plan_.timestamp) return message;
  const std::optional<int64_t> timestamp = timestamp_in(at(*plan_.timestamp), plan_.timestamp->type);
  if (!timestamp) return reject(*plan_.timestamp, "no time since 1970");
  message.timestamp = *timestamp;
  return message;
}

}  // namespace storm::kafka
