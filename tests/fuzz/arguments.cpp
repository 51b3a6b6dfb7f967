#include <algorithm>
#include <cmath>
#include <map>

#include "engine/base/text.h"
#include "engine/base/units.h"
#include "engine/topology/loader.h"
#include "engine/topology/overrides.h"
#include "engine/topology/yaml.h"
#include "tests/fuzz/documents.h"
#include "tests/fuzz/targets.h"

namespace storm::fuzz {
namespace {

using Units = std::map<std::string_view, long double>;

/// Digits with at most one point, and then a unit.
std::optional<long double> plain_quantity(std::string_view text, const Units& units) {
  const std::string number(text.substr(0, text.find_first_not_of("0123456789.")));
  const auto unit = units.find(trim(text.substr(number.size())));
  if (unit == units.end() || std::ranges::none_of(number, is_digit) || std::ranges::count(number, '.') > 1)
    return std::nullopt;
  return std::strtold(number.c_str(), nullptr) * unit->second;
}

void require_near(std::optional<long double> parsed, std::optional<long double> plain, long double most) {
  constexpr long double kRounding = 1e-15L;
  // A double holds no number this small, so such a one is refused.
  constexpr long double kTiny = 1e-290L;
  if (parsed) {
    require(plain && std::abs(*parsed - *plain) <= 0.5L + *plain * kRounding, "it is the quantity written");
    require(*parsed <= most * (1 + kRounding), "it is within the limit");
  } else {
    require(!plain || *plain > most || (*plain > 0 && *plain < kTiny),
            "a quantity within the limit is taken");
  }
}

void check_duration(std::string_view text) {
  static const Units kUnits = {{"ns", 1},    {"us", 1e3L},   {"ms", 1e6L},    {"s", 1e9L},
                               {"m", 60e9L}, {"h", 3600e9L}, {"d", 86'400e9L}};
  const std::optional<Duration> duration = parse_duration(text);
  require_near(duration ? std::optional<long double>(duration->count()) : std::nullopt,
               plain_quantity(text, kUnits), 36'500 * kUnits.at("d"));
  require(!duration || parse_duration(format_duration(*duration)) == duration, "a duration is shown exactly");
}

void check_size(std::string_view text) {
  static const Units kUnits = {
      {"B", 1}, {"KiB", 0x1p10L}, {"MiB", 0x1p20L}, {"GiB", 0x1p30L}, {"TiB", 0x1p40L}};
  const std::optional<size_t> size = parse_size(text);
  require_near(size, plain_quantity(text, kUnits), 0x1p60L);
  require(!size || parse_size(format_size(*size)) == size, "a size is shown exactly");
}

Node document_to_override() {
  Diagnostics none;
  const SourceText source{"base.yaml",
                          "spouts: [{id: a, type: values, options: {rows: [1], window: {length: 1s}}}]\n"
                          "bolts: [{id: a.b, type: work}, {id: config, type: work, parallelism: 2}]\n"};
  return parse_yaml(std::make_shared<SourceText>(source), none).value_or(Node());
}

void check_override(const std::string& assignment) {
  static const Node kBase = document_to_override();
  Node document = kBase;
  Diagnostics diagnostics;
  apply_override(document, assignment, diagnostics);
  if (!diagnostics.has_errors()) require_round_trip(document);
  read_topology(document, diagnostics);
  require_readable(diagnostics);
}

}  // namespace

/// The input as a duration, as a size and as a `--set`.
void arguments(std::string_view input) {
  check_duration(input);
  check_size(input);
  if (input.find('=') != std::string_view::npos) check_override(std::string(input));
}

}  // namespace storm::fuzz
