#include "operators/kit/formats/json_lines.h"

#include "engine/base/text.h"
#include "engine/tuple/nested.h"
#include "operators/kit/formats/json_repair.h"
#include "operators/kit/types/conversion.h"

namespace storm {
namespace {

constexpr std::string_view kLastDocument = "{}";

}  // namespace

JsonLines::JsonLines() {
  // simdjson counts the document itself as a level.
  if (parser_.allocate(simdjson::dom::MINIMAL_BATCH_SIZE, kMostNesting + 1) != simdjson::SUCCESS)
    throw std::bad_alloc();
}

simdjson::error_code JsonLines::parse(size_t index, simdjson::dom::element& root) {
  const simdjson::error_code error = parse_padded(lines_[index], root);
  if (error == simdjson::SUCCESS) return error;
  const std::optional<std::string> repaired = repair_json(lines_[index]);
  return repaired ? parser_.parse(*repaired).get(root) : error;
}

void JsonLines::load(std::span<const Value> values) {
  size_t room = kLastDocument.size() + simdjson::SIMDJSON_PADDING;
  for (const Value& value : values)
    room += 1 + (value.is_text() ? value.as_text().size() : to_text(value).size());
  text_.resize(room);
  lines_.resize(values.size());
  sources_.resize(values.size());
  char* out = text_.data();
  std::string printed;
  for (size_t i = 0; i < values.size(); ++i) {
    std::string_view line =
        values[i].is_text() ? values[i].as_text() : std::string_view(printed = to_text(values[i]));
    if (!line.starts_with('{') || !line.ends_with('}')) line = trim(without_byte_order_mark(line));
    lines_[i] = {out, line.size()};
    sources_[i] = values[i].is_text() ? line.begin() : nullptr;
    if (line.empty()) continue;
    out = static_cast<char*>(mempcpy(out, line.data(), line.size()));
    *out++ = '\n';
  }
  out += kLastDocument.copy(out, kLastDocument.size());
  size_ = static_cast<size_t>(out - text_.data());
  std::fill_n(out, simdjson::SIMDJSON_PADDING, ' ');
}

}  // namespace storm
