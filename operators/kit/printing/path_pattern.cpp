#include "operators/kit/printing/path_pattern.h"

#include <fmt/format.h>
#include <xxhash.h>

#include "engine/api/window.h"
#include "engine/base/text.h"
#include "operators/kit/formats/row_format.h"

namespace storm {
namespace {

/// A name may have 255 bytes.
constexpr size_t kLongestValue = 100;

void append_escaped_value(std::string& out, std::string_view text) {
  const size_t start = out.size();
  for (std::string_view rest = text; !rest.empty();) {
    const char c = rest.front();
    const bool is_first = rest.size() == text.size();
    if (out.size() - start >= kLongestValue && (static_cast<uint8_t>(c) & 0xC0) != 0x80) {
      out += fmt::format("~{:016x}", XXH3_64bits(text.data(), text.size()));
      return;
    }
    const bool is_special = static_cast<uint8_t>(c) < ' ' || c == '\x7F' || c == '/' || c == '\\' || c == '%';
    if (is_special || (is_first && (c == '.' || (c == '-' && !parse_number(text))))) {
      out += fmt::format("%{:02X}", int{c});
    } else {
      out += c;
    }
    rest.remove_prefix(1);
  }
}

}  // namespace

std::optional<PathPattern> PathPattern::read(std::string_view written) {
  PathPattern pattern;
  while (!written.empty()) {
    const char c = written.front();
    if (c != '{' || written.starts_with("{{")) {
      (pattern.parts.empty() ? pattern.before : pattern.parts.back().behind) += c;
      written.remove_prefix(written.starts_with("{{") || written.starts_with("}}") ? 2 : 1);
      continue;
    }
    const size_t end = written.find('}');
    if (end == std::string_view::npos || end == 1) return std::nullopt;
    pattern.parts.push_back({{std::string(written.substr(1, end - 1))}});
    written.remove_prefix(end + 1);
  }
  pattern.folder =
      pattern.parts.empty() ? pattern.before : pattern.before.substr(0, pattern.before.rfind('/') + 1);
  pattern.before.erase(0, pattern.folder.size());
  return pattern;
}

std::string PathPattern::text() const {
  std::string all = before;
  for (const Part& part : parts) all += fmt::format("{{{}}}{}", part.field.name, part.behind);
  return all;
}

void PathPattern::append_name(std::string& out, std::span<const Value* const> columns,
                              std::span<const size_t> positions, size_t row) const {
  out += before;
  for (size_t i = 0; i < parts.size(); ++i) {
    const auto& [field, clock, behind] = parts[i];
    const Value& value = columns[positions[i]][row];
    if (value.is_null() || (value.is_text() && value.as_text().empty())) {
      out += value.is_null() ? "__null__" : "__empty__";
    } else if (field.type == FieldType::Time && is_time(value)) {
      out += format_local_time(value, clock);
    } else {
      append_escaped_value(out, to_text(value));
    }
    out += behind;
  }
}

}  // namespace storm
