#include "operators/kit/printing/printer_config.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"

namespace storm {

std::vector<PrintedField> PrinterConfig::columns_named(size_t layout,
                                                       std::span<const std::string> names) const {
  return collect(names, [&](const std::string& name) {
    const auto field = std::ranges::find(layouts[layout], name, &Field::name);
    return field != layouts[layout].end() && field->role != FieldRole::Decoded ? *field
                                                                               : PrintedField{{name}};
  });
}

std::vector<PrintedField> PrinterConfig::printed(size_t layout) const {
  return {layouts[layout].begin(), layouts[layout].end() - static_cast<ptrdiff_t>(unprinted)};
}

Schema PrinterConfig::schema_of(size_t layout) const {
  const std::vector<PrintedField> fields = printed(layout);
  return {{fields.begin(), fields.end()}};
}

std::optional<std::string> obstacle_to_lines(const PrinterConfig& config) {
  for (size_t layout = 0; layout < config.layouts.size(); ++layout) {
    const Schema schema = config.schema_of(layout);
    if (schema.is_open()) return "the format lines prints one field, but these rows are whole records";
    if (schema.size() != 1)
      return fmt::format("the format lines prints one field, but these rows have {}: {}", schema.size(),
                         join(schema.names()));
  }
  return std::nullopt;
}

}  // namespace storm
