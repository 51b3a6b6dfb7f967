#include "operators/kit/kafka/header_map.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/tuple/nested.h"
#include "operators/kit/kafka/byte_format.h"

namespace storm::kafka {
namespace {

constexpr std::string_view kBinaryKey = "base64";

}  // namespace

Value map_of(std::span<const Header> headers, std::string& room) {
  NestedWriter out(room);
  const size_t map = out.open(Kind::Map);
  std::string text;
  for (size_t i = 0; i < headers.size(); ++i) {
    const auto& [name, value] = headers[i];
    text = name;
    text.append(static_cast<size_t>(std::ranges::count(headers.subspan(i + 1), name, &Header::name)), '\0');
    out.add(Value::of_text(text));
    if (!value || is_utf8(*value)) {
      out.add(value ? Value::of_text(*value) : Value());
      continue;
    }
    const size_t binary = out.open(Kind::Map);
    out.add(Value::of_text(kBinaryKey));
    out.add(Value::of_text(encode(*value, ByteFormat::Base64, text)));
    out.close(binary);
  }
  out.close(map);
  return out.value();
}

bool read_headers(const Value& map, std::vector<Header>& headers) {
  headers.clear();
  if (map.kind() != Kind::Map) return map.is_null();
  std::string room;
  for (Items items(map); !items.empty();) {
    Header& header = headers.emplace_back(Header{to_text(items.next())});
    const Value value = items.next();
    const std::optional<Value> binary =
        value.kind() == Kind::Map ? find_entry(value, kBinaryKey) : std::nullopt;
    if (binary && binary->is_text()) {
      header.value = decode(binary->as_text(), ByteFormat::Base64, room);
      if (!header.value) return false;
    } else if (!value.is_null()) {
      header.value = to_text(value);
    }
  }
  return true;
}

}  // namespace storm::kafka
