#include "operators/kit/kafka/message_fields.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "operators/kit/kafka/header_map.h"

namespace storm::kafka {
namespace {

/// By Part.
const std::vector<Field>& all_fields() {
  static const std::vector<Field> kFields = {{"value", FieldType::Untyped}, {"key", FieldType::Untyped},
                                             {"partition", FieldType::Int}, {"offset", FieldType::Int},
                                             {"topic", FieldType::Text},    {"timestamp", FieldType::Time},
                                             {"headers", FieldType::Any}};
  return kFields;
}

}  // namespace

OptionSpec MessageFields::option() {
  return {
      .name = "fields",
      .type = OptionType::Fields,
      .help =
          "Some of value, key, partition, offset, topic, timestamp and headers; by default the first four.",
      .may_change = true};
}

MessageFields::MessageFields(const Planning& planning)
    : key_format_(format_in(planning.options(), "key-format")),
      value_format_(format_in(planning.options(), "value-format")) {
  if (!planning.options().has("fields")) {
    parts_ = {Part::Value, Part::Key, Part::Partition, Part::Offset};
    return;
  }
  const std::vector<std::string> names = collect(all_fields(), &Field::name);
  const std::span<const Node> written = planning.options().node("fields").one_or_many();
  for (const Node& name : written) {
    const auto found = std::ranges::find(names, name.text);
    if (found != names.end()) {
      parts_.push_back(static_cast<Part>(found - names.begin()));
    } else {
      planning.diagnostics().error(name.place, fmt::format("a message has no {}", quote(name.text)),
                                   suggest(name.text, names));
    }
  }
  if (written.empty()) planning.error("fields", R"("fields" names no field)");
  if (parts_.empty()) parts_ = {Part::Value};
}

std::vector<Field> MessageFields::fields() const {
  return collect(parts_, [&](Part part) {
    Field field = all_fields()[static_cast<size_t>(part)];
    if (part == Part::Value && value_format_ == ByteFormat::Base64) field.type = FieldType::Text;
    return field;
  });
}

bool MessageFields::is_sound(const rd_kafka_message_t& message, Part part) const {
  if (part == Part::Value)
    return value_format_ != ByteFormat::Text || is_utf8(value_of(message).value_or(""));
  if (part == Part::Key) return key_format_ != ByteFormat::Text || is_utf8(key_of(message).value_or(""));
  return part != Part::Headers || std::ranges::all_of(headers_of(message), is_utf8, &Header::name);
}

bool MessageFields::is_sound(const rd_kafka_message_t& message) const {
  return std::ranges::all_of(parts_, [&](Part part) { return is_sound(message, part); });
}

BadRecord MessageFields::objection_to(const rd_kafka_message_t& message) const {
  const std::string value(value_of(message).value_or(""));
  const Part part = *std::ranges::find_if(parts_, [&](Part each) { return !is_sound(message, each); });
  if (part == Part::Value) return {{}, value, "not valid utf-8: " + quote(value), "set value-format: base64"};
  if (part == Part::Key)
    return {{},
            value,
            "the key is not valid utf-8: " + quote(key_of(message).value_or("")),
            "set key-format: hex"};
  return {{}, value, "the name of a header is not valid utf-8"};
}

void MessageFields::fill(const NewRows& rows, Messages messages, const std::string& topic,
                         TextStore& text) const {
  std::string room;
  const auto as_text = [&](Bytes bytes, ByteFormat format) {
    return bytes ? text.keep(encode(*bytes, format, room)) : Value();
  };
  for (size_t position = 0; position < parts_.size(); ++position) {
    const std::span<Value> column = rows.column(position);
    const auto each = [&](auto value_in) {
      for (size_t row = 0; row < column.size(); ++row) column[row] = value_in(*messages[row]);
    };
    switch (parts_[position]) {
      case Part::Value:
        each([&](const rd_kafka_message_t& message) {
          const Bytes value = value_of(message);
          return as_text(value && value_format_ == ByteFormat::Text ? without_byte_order_mark(*value) : value,
                         value_format_);
        });
        break;
      case Part::Key:
        each([&](const rd_kafka_message_t& message) { return as_text(key_of(message), key_format_); });
        break;
      case Part::Partition:
        std::ranges::fill(column, Value::of_int(messages.front()->partition));
        break;
      case Part::Offset:
        each([](const rd_kafka_message_t& message) { return Value::of_int(message.offset); });
        break;
      case Part::Topic:
        std::ranges::fill(column, text.keep(topic));
        break;
      case Part::Timestamp:
        each([](const rd_kafka_message_t& message) {
          const int64_t time = timestamp_of(message);
          return time < 0 ? Value() : Value::of_int(time);
        });
        break;
      case Part::Headers:
        each([&](const rd_kafka_message_t& message) { return text.keep(map_of(headers_of(message), room)); });
    }
  }
}

}  // namespace storm::kafka
