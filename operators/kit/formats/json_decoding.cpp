#include "operators/kit/formats/json_decoding.h"

#include "operators/kit/formats/json_lines.h"
#include "operators/kit/formats/json_value.h"

namespace storm {

std::optional<Value> decode_json(std::string_view json, TextStore& store) {
  thread_local JsonLines lines;
  const Value text = Value::of_text(json);
  lines.load({&text, 1}, false);
  simdjson::dom::element root;
  return lines.parse(0, root) == simdjson::SUCCESS ? std::optional(value_of(root, store)) : std::nullopt;
}

std::string_view compact_json(std::string_view json, TextStore& store) {
  char* room = store.allocate(json.size() + simdjson::SIMDJSON_PADDING);
  size_t size = 0;
  return simdjson::minify(json.data(), json.size(), room, size) == simdjson::SUCCESS
             ? std::string_view(room, size)
             : json;
}

}  // namespace storm
