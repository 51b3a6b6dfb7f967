#include "operators/kit/kafka/byte_format.h"

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <boost/beast/core/detail/base64.hpp>

namespace storm::kafka {
namespace {

namespace base64 = boost::beast::detail::base64;

OptionSpec format_option(std::string name, std::string help, std::vector<std::string> choices) {
  return {.name = std::move(name),
          .type = OptionType::Choice,
          .help = std::move(help),
          .fallback = "text",
          .choices = std::move(choices),
          .may_change = true};
}

}  // namespace

OptionSpec key_format_option() {
  return format_option("key-format",
                       "How the field holds a message's key; the last two are for keys that are no text.",
                       {"text", "hex", "base64"});
}

OptionSpec value_format_option() {
  return format_option("value-format", "The same for its value.", {"text", "base64"});
}

ByteFormat format_in(const Options& options, std::string_view name) {
  const std::string& text = options.text(name);
  return text == "hex" ? ByteFormat::Hex : text == "base64" ? ByteFormat::Base64 : ByteFormat::Text;
}

std::string_view encode(std::string_view bytes, ByteFormat format, std::string& room) {
  if (format == ByteFormat::Text) return bytes;
  room.resize(format == ByteFormat::Hex ? 2 * bytes.size() : base64::encoded_size(bytes.size()));
  if (format == ByteFormat::Hex) {
    boost::algorithm::hex_lower(bytes.begin(), bytes.end(), room.begin());
  } else {
    base64::encode(room.data(), bytes.data(), bytes.size());
  }
  return room;
}

std::optional<std::string_view> decode(std::string_view text, ByteFormat format, std::string& room) try {
  if (format == ByteFormat::Text) return text;
  room.clear();
  if (format == ByteFormat::Hex) {
    boost::algorithm::unhex(text.begin(), text.end(), std::back_inserter(room));
    return room;
  }
  const std::string_view digits = text.substr(0, text.find_last_not_of('=') + 1);
  room.resize(digits.size());
  const auto [written, read] = base64::decode(room.data(), digits.data(), digits.size());
  if (read != digits.size() || digits.size() % 4 == 1) return std::nullopt;
  return std::string_view(room).substr(0, written);
} catch (const boost::algorithm::hex_decode_error&) {
  return std::nullopt;
}

}  // namespace storm::kafka
