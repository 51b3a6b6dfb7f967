#include "operators/kit/formats/json_lines.h"

#include "engine/base/text.h"
#include "engine/tuple/nested.h"
#include "operators/kit/formats/json_repair.h"
#include "operators/kit/types/conversion.h"

namespace storm {
namespace {

constexpr std::string_view kLastDocument = "{}";

/// Whether the first is an object that lies in one buffer with the next, as lines do that were read together.
bool has_room_behind(std::span<const Value> values) {
  if (values.size() < 2 || !values[0].is_text() || !values[1].is_text() || !values[0].is_view()) return false;
  const std::string_view line = values[0].as_text();
  const std::string_view next = values[1].as_text();
  return next.size() >= JsonLines::kRoomBytes && next.begin() == line.end() + 1 && *line.end() == '\n' &&
         line.front() == '{' && line.back() == '}';
}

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

void JsonLines::load(std::span<const Value> values, bool together) {
  lines_.resize(values.size());
  sources_.resize(values.size());
  copied_.clear();
  size_t room = kLastDocument.size() + kRoomBytes;
  for (size_t i = 0; i < values.size(); ++i) {
    const Value& value = values[i];
    if (!together && has_room_behind(values.subspan(i))) {
      lines_[i] = value.as_text();
      sources_[i] = lines_[i].begin();
    } else {
      copied_.push_back(i);
      room += 1 + (value.is_text() ? value.as_text().size() : to_text(value).size());
    }
  }
  text_.resize(room);
  char* out = text_.data();
  std::string printed;
  for (const size_t i : copied_) {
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
  std::fill_n(out, kRoomBytes, ' ');
}

}  // namespace storm
