#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/api/options.h"

namespace storm::kafka {

/// How the bytes of a key or a value stand as text.
enum class ByteFormat : uint8_t { Text, Hex, Base64 };

/// The options `key-format` and `value-format`, and what one of them says.
OptionSpec key_format_option();
OptionSpec value_format_option();
ByteFormat format_in(const Options& options, std::string_view name);

// What these give refers to the argument or to the room.
std::string_view encode(std::string_view bytes, ByteFormat format, std::string& room);
/// Nothing if the text is not in that format.
std::optional<std::string_view> decode(std::string_view text, ByteFormat format, std::string& room);

}  // namespace storm::kafka
