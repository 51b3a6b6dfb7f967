#include "operators/kit/windows/window_option.h"

#include "engine/base/text.h"
#include "operators/kit/windows/calendar.h"

namespace storm {
namespace {

using Shape = WindowSpec::Shape;
using Unit = Extent::Unit;

constexpr int64_t kMostWindowsOfATuple = 100'000;

/// The first three also take weeks and months, which are no durations.
const std::vector<EntrySpec> kWindowEntries = {{"length"},
                                               {"slide"},
                                               {"step"},
                                               {"gap", OptionType::Period},
                                               {"zone", OptionType::Text},
                                               {"time", OptionType::Field},
                                               {"lag", OptionType::Period},
                                               {"idle", OptionType::Period},
                                               {"run-on", OptionType::Flag},
                                               {"leap", OptionType::Period}};

std::optional<Extent> read_extent(const Planning& planning, const Node& window, std::string_view key) {
  const Node* node = window.find(key);
  const std::string_view text = node != nullptr && node->is_scalar() ? std::string_view(node->text) : "";
  const Unit unit = text.ends_with("mo") ? Unit::Months : text.ends_with('w') ? Unit::Weeks : Unit::Fixed;
  if (unit == Unit::Fixed && node != nullptr && !parse_duration(text)) {
    return planning.read().expected(*node, quote(key), "a duration of at most 36500d",
                                    "write a number and a unit: 200ms, 5s, 1m, 2h, 1d, 1w or 3mo");
  }
  if (unit == Unit::Fixed) {
    const std::optional<int64_t> milliseconds = read_milliseconds(planning, node, key, 1);
    return milliseconds ? std::optional(Extent{*milliseconds}) : std::nullopt;
  }
  const int64_t each = unit == Unit::Months ? Extent::kMonth : 7 * Extent::kDay;
  const Value count =
      parse_number(trim(text.substr(0, text.size() - (unit == Unit::Months ? 2 : 1)))).value_or(Value());
  if (count.is_int() && count.as_int() > 0 && count.as_int() <= to_milliseconds(kLongestDuration) / each)
    return Extent{count.as_int() * each, unit};
  return planning.read().expected(*node, quote(key), "a whole number of weeks or months, such as 1w or 3mo");
}

/// Whether the windows' bounds are all bounds of panes.
bool is_made_of(Extent length, Extent pane, bool steps) {
  if (length.unit != pane.unit && (steps || length.unit == Unit::Months || pane.unit == Unit::Months))
    return steps && pane.unit == Unit::Fixed && Extent::kDay % pane.milliseconds == 0;
  return length.milliseconds % pane.milliseconds == 0;
}

void read_panes(const Planning& planning, const Node& window, const std::optional<Zone>& zone,
                WindowSpec& spec) {
  Diagnostics& diagnostics = planning.diagnostics();
  const Node* step = window.find("step");
  if (step != nullptr && (window.find("length") == nullptr || window.find("slide") != nullptr)) {
    diagnostics.error(step->place, R"("step" needs "length", and no "slide": it gives the window so far)");
    return;
  }
  if (window.find("length") == nullptr && window.find("slide") == nullptr)
    planning.error("window", R"(a window needs "length", "slide" or both, or else "gap")");

  const std::string_view pane_key = step != nullptr ? "step" : "slide";
  const std::optional<Extent> given_length = read_extent(planning, window, "length");
  const Extent pane = read_extent(planning, window, pane_key).value_or(given_length.value_or(Extent()));
  const Extent length = given_length.value_or(pane);
  const bool steps = step != nullptr && length != pane;
  spec.shape = steps ? Shape::Stepping : window.find("length") != nullptr ? Shape::Fixed : Shape::Running;
  spec.length = length.milliseconds;
  spec.slide = pane.milliseconds;
  spec.ends_together = spec.shape == Shape::Running;
  if (zone || pane.unit != Unit::Fixed || (steps && length.unit != Unit::Fixed))
    spec.calendar = make_calendar(zone.value_or(Zone()), pane, length, steps);

  if (!is_made_of(length, pane, steps)) {
    diagnostics.error(
        window.find("length")->place, fmt::format(R"("length" must be a multiple of "{}")", pane_key),
        length.unit == Unit::Months && !steps ? R"(months differ in length; "step" gives each month so far)"
                                              : "");
  } else if (spec.length / spec.slide > kMostWindowsOfATuple) {
    diagnostics.error(window.find(pane_key)->place,
                      fmt::format("a tuple would fall in {} windows, past the limit of {}",
                                  spec.length / spec.slide, kMostWindowsOfATuple));
  }
}

void read_gap(const Planning& planning, const Node& window, WindowSpec& spec) {
  spec.shape = Shape::Sessions;
  spec.length = read_milliseconds(planning, window.find("gap"), "gap", 1).value_or(1);
  for (const std::string_view key : {"length", "slide", "step"}) {
    if (window.find(key) == nullptr) continue;
    planning.diagnostics().error(
        window.find("gap")->place,
        fmt::format(R"("gap" cannot go with "{}": a session lasts as long as its tuples keep coming)", key));
  }
}

}  // namespace

OptionSpec window_option() {
  return {.name = "window",
          .type = OptionType::MapOrNone,
          .help =
              "{length, slide, step, gap, zone, time, lag, idle, run-on, leap}: give results for each "
              "window, by the clock or by the field time. With none, take all windows of the input together.",
          .may_change = true,
          .entries = kWindowEntries};
}

std::optional<WindowPlan> plan_window(const Planning& planning) {
  if (!planning.options().has("window") || !planning.options().node("window").is_map()) return std::nullopt;
  const Node& window = planning.options().node("window");
  planning.read().map(window, "a window", entry_names(kWindowEntries));
  WindowPlan plan{{.place = window.place}};
  const Node* zone_name = window.find("zone");
  const std::optional<Zone> zone =
      zone_name != nullptr ? Zone::read(*zone_name, planning.read()) : std::nullopt;
  if (zone) plan.zone = zone->name();
  if (window.find("gap") != nullptr) {
    read_gap(planning, window, plan);
  } else {
    read_panes(planning, window, zone, plan);
  }
  read_event_time(planning, [&](std::string_view key) { return window.find(key); }, plan);
  return plan;
}

void add_window_fields(Schema& schema, const std::string& zone) {
  schema.fields.insert(schema.fields.begin(),
                       {{"window_start", FieldType::Time, zone}, {"window_end", FieldType::Time, zone}});
  schema.windowed = true;
}

void apply_window(const WindowPlan& window, const Planning& planning, BoltPlan& bolt, LateFields late) {
  add_window_fields(bolt.streams.front().schema, window.zone);
  apply_time(window, planning, bolt, late);
}

}  // namespace storm
