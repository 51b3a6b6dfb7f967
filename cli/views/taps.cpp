#include "cli/views/taps.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/views/figures.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"

namespace storm {
namespace {

constexpr uint64_t kFirstRows = 10;
constexpr Duration kRowInterval = std::chrono::seconds(1);
constexpr size_t kMostRowColumns = 1000;

size_t tapped_stream(const Component& component, const std::optional<std::string>& name) {
  const std::vector<std::string> names = collect(component.streams(), &StreamSpec::name);
  if (component.is_sink() && !name)
    throw UsageError(fmt::format("--tap: the {} {} emits nothing; name the component before it",
                                 component.spec->name, quote(component.id)));
  const auto found = name ? std::ranges::find(names, *name) : names.begin();
  if (found != names.end()) return static_cast<size_t>(found - names.begin());
  throw UsageError(fmt::format("--tap: {} has no stream {}; {}", quote(component.id),
                               quote(name.value_or("")), suggest(name.value_or(""), names)));
}

}  // namespace

Taps::Taps(std::span<const std::string> names, const Plan& plan) {
  for (const std::string& name : names) {
    const size_t colon = plan.position_of(name) ? std::string::npos : name.rfind(':');
    const std::string id = name.substr(0, colon);
    const std::optional<size_t> position = plan.position_of(id);
    if (!position)
      throw UsageError(
          fmt::format("--tap: there is no component {}; {}", quote(id), suggest(id, plan.ids())));
    const Component& component = plan.components[*position];
    const size_t stream = tapped_stream(
        component, colon == std::string::npos ? std::nullopt : std::optional(name.substr(colon + 1)));
    const Schema& schema = component.streams()[stream].schema;
    taps_.try_emplace({*position, stream}, Tapped{id, name, &schema, JsonRows(schema)});
  }
}

LogEntry Taps::Tapped::entry(std::string message) const {
  // Where the component has a field of its own, the stream has none.
  if (name != component)
    return {Severity::Note, component, fmt::format("{}: {}", name.substr(component.size() + 1), message),
            "tap " + component + ":"};
  return {Severity::Note, component, std::move(message), "tap " + component + ": "};
}

void Taps::show_fields(const Log& log) const {
  for (const auto& [place, tap] : taps_) {
    std::vector<std::string> names = tap.schema->shown_names();
    if (tap.schema->is_open())
      names.emplace_back(names.empty() ? "those of each record" : "and the others of each record");
    log(tap.entry("fields: " + join(names)));
  }
}

void Taps::show_rows(size_t component, size_t stream, const Rows& rows, Instant now, const Log& log) {
  const auto found = taps_.find({component, stream});
  if (found == taps_.end()) return;
  Tapped& tap = found->second;
  const std::scoped_lock lock(mutex_);
  std::vector<const Value*> columns;
  rows.point_at_columns(columns);
  for (size_t row = 0;
       row < rows.size() && (tap.rows + row < kFirstRows || now >= tap.shown_at + kRowInterval); ++row) {
    std::string text;
    try {
      tap.json.append(text, columns, row);
    } catch (const RunError& error) {
      text = error.what();
    }
    log(tap.entry(shortened(text, kMostRowColumns)));
    tap.shown_at = now;
  }
  tap.rows += rows.size();
}

void Taps::show_counts(const Log& log) const {
  for (const auto& [place, tap] : taps_) log(tap.entry(count_of(tap.rows, "tuple") + " in all"));
}

}  // namespace storm
