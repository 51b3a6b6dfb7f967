#include "engine/config/diagnostics.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "engine/base/text.h"
#include "engine/config/secrets.h"

namespace storm {
namespace {

constexpr size_t kMostShown = 100;

/// Edits to turn one into the other, a swap of neighbours counting as one.
size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> above = row;
  std::vector<size_t> two_above = row;
  for (size_t i = 1; i <= from.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

bool continues_character(char byte) {
  return (byte & 0xC0) == 0x80;
}

/// The line around a place, as the text before it and the text from it on.
std::pair<std::string_view, std::string_view> line_around(const Place& place) {
  const std::string_view text = place.source->text;
  std::string_view before = text.substr(0, place.offset);
  const std::string_view after = text.substr(before.size());
  before.remove_prefix(before.rfind('\n') + 1);
  return {before, after.substr(0, after.find_first_of("\r\n"))};
}

std::string excerpt(std::string_view before, std::string_view after, std::string_view hint) {
  constexpr size_t kContext = 100;
  size_t start = before.size() - std::min(before.size(), kContext);
  while (start < before.size() && continues_character(before[start])) ++start;
  size_t end = std::min(after.size(), kContext);
  while (end < after.size() && continues_character(after[end])) ++end;
  const std::string lead = (start > 0 ? "…" : "") + printable(before.substr(start));
  return fmt::format("    {}{}{}\n    {}^{}{}\n", lead, printable(after.substr(0, end)),
                     end < after.size() ? "…" : "", std::string(display_width(lead), ' '),
                     hint.empty() ? "" : " ", printable(hint));
}

std::string render_one(const Diagnostic& diagnostic) {
  std::string message = printable(mask_secrets(diagnostic.message));
  if (diagnostic.severity == Severity::Warning) message.insert(0, "warning: ");
  if (diagnostic.severity == Severity::Note) message.insert(0, "note: ");
  const Place& place = diagnostic.place;
  if (!place.source) return fmt::format("storm-run: {}\n", message);
  const auto [before, after] = line_around(place);
  const auto column = 1 + std::ranges::count_if(before, [](char byte) { return !continues_character(byte); });
  const std::string masked = mask_secrets(std::string(before).append(after));
  const std::string_view line = masked;
  return fmt::format("{}:{}:{}: {}\n{}", printable(place.source->name), place.line(), column, message,
                     excerpt(line.substr(0, before.size()), line.substr(before.size()), diagnostic.hint));
}

}  // namespace

size_t Place::line() const {
  return 1 + static_cast<size_t>(std::ranges::count(std::string_view(source->text).substr(0, offset), '\n'));
}

void Diagnostics::error(const Place& place, std::string message, std::string hint) {
  all_.push_back({Severity::Error, place, std::move(message), std::move(hint)});
  ++errors_;
}

void Diagnostics::warn(const Place& place, std::string message, std::string hint) {
  all_.push_back({Severity::Warning, place, std::move(message), std::move(hint)});
}

void Diagnostics::note(const Place& place, std::string message) {
  all_.push_back({Severity::Note, place, std::move(message), {}});
}

size_t Diagnostics::count(Severity severity) const {
  return static_cast<size_t>(std::ranges::count(all_, severity, &Diagnostic::severity));
}

std::string Diagnostics::render() const {
  using Order = std::tuple<std::string_view, size_t, std::string_view, const Diagnostic*>;
  std::vector<Order> sorted;
  for (const Diagnostic& diagnostic : all_) {
    const Place& place = diagnostic.place;
    sorted.emplace_back(place.source ? std::string_view(place.source->name) : "", place.offset,
                        diagnostic.message, &diagnostic);
  }
  std::ranges::sort(sorted);
  std::string report;
  std::string last;
  for (size_t i = 0; i < std::min(sorted.size(), kMostShown); ++i) {
    std::string shown = render_one(*std::get<3>(sorted[i]));
    // A mistake under a YAML anchor is found once for each alias.
    if (shown != last) report += shown;
    last = std::move(shown);
  }
  if (sorted.size() > kMostShown) report += fmt::format("and {} more\n", sorted.size() - kMostShown);
  return report;
}

std::string suggest(std::string_view unknown, std::span<const std::string> known) {
  constexpr size_t kLongestCompared = 64;
  constexpr size_t kMostListed = 24;
  if (known.empty()) return "there are none to choose from";
  const std::string wanted = ascii_lower(unknown.substr(0, kLongestCompared));
  const std::string* nearest = nullptr;
  size_t least = std::max<size_t>(1, (wanted.size() + 1) / 3) + 1;
  for (const std::string& name : known) {
    const size_t distance = edit_distance(wanted, ascii_lower(name.substr(0, kLongestCompared)));
    if (distance < least) std::tie(least, nearest) = std::pair(distance, &name);
  }
  if (nearest != nullptr) return fmt::format("did you mean {}?", quote(*nearest));
  return fmt::format("choose from: {}{}", join(known.first(std::min(known.size(), kMostListed))),
                     known.size() > kMostListed ? ", …" : "");
}

}  // namespace storm
