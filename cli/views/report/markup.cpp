#include "cli/views/report/markup.h"

#include <fmt/core.h>

#include "cli/views/figures.h"
#include "engine/base/text.h"
#include "engine/stats/timeline.h"

namespace storm {
namespace {

constexpr double kBusy = 0.7;

}  // namespace

std::string escaped(std::string_view text, size_t columns) {
  constexpr std::string_view kSpecial = "&<>\"'";
  std::string safe;
  for (const char c : shortened(printable(text), columns)) {
    safe += kSpecial.find(c) == std::string_view::npos ? std::string(1, c) : fmt::format("&#{};", int{c});
  }
  return safe;
}

std::string_view heat_of(double capacity) {
  if (capacity >= Timeline::kSaturated) return "saturated";
  return capacity >= kBusy ? "busy" : "calm";
}

std::string heat_legend() {
  return fmt::format(
      R"(<i class="calm"></i>under {0} <i class="busy"></i>{0} to {1} <i class="saturated"></i>{1} or more)",
      kBusy, Timeline::kSaturated);
}

std::string_view report_style() {
  return R"(
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1c2430; --faint: #5d6877; --rule: #dde1e7;
  --calm: #1a8a70; --busy: #c98200; --saturated: #d43d34; --flow: #2f6fd0; --waiting: #8055c4 }
@media (prefers-color-scheme: dark) {
  :root { --page: #12161c; --card: #1b212a; --ink: #e4e8ee; --faint: #9aa5b4; --rule: #333c49;
    --calm: #3fbfa0; --busy: #e8ab3a; --saturated: #f2726a; --flow: #6ea2f2; --waiting: #b08ee8 }
}
.calm { --hue: var(--calm) } .busy { --hue: var(--busy) } .saturated { --hue: var(--saturated) }
.flow { --hue: var(--flow) } .waiting { --hue: var(--waiting) }

body { margin: 0 auto; padding: 24px; max-width: 1180px; background: var(--page); color: var(--ink);
  font: 14px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums }
h1 { margin: 0; font-size: 26px }
h2 { margin: 0; font-size: 16px }
h1, p, tbody th { overflow-wrap: anywhere }
section { margin-top: 16px; padding: 16px 20px; background: var(--card); border: 1px solid var(--rule);
  border-radius: 10px; overflow-x: auto }
.note { margin: 0 0 8px; color: var(--faint); font-size: 13px }
.note i { display: inline-block; width: 10px; height: 10px; margin: 0 5px 0 10px; border-radius: 3px;
  background: var(--hue) }
#advice p { margin: 10px 0 0; padding-left: 12px; border-left: 3px solid var(--flow) }

table { width: 100%; border-collapse: collapse }
th, td { padding: 6px 8px; text-align: right }
th:first-child { padding-left: 0; text-align: left }
thead th { color: var(--faint); font-size: 12px }
tbody tr { border-top: 1px solid var(--rule); break-inside: avoid }
small { display: block; color: var(--faint); font-size: 12px; font-weight: normal }
td.busy, td.saturated { color: var(--hue); font-weight: bold }
#charts table { table-layout: fixed; min-width: 940px }
#charts th, #charts td { text-align: left; vertical-align: top }
#charts th:first-child { width: 130px }
#totals tbody th { min-width: 100px }

svg { display: block; margin: auto }
text { fill: var(--faint); font-size: 11px }
.middle { text-anchor: middle } .end { text-anchor: end }
.node rect { fill: var(--hue); fill-opacity: .13; stroke: var(--hue); stroke-width: 1.5 }
.node .track { fill-opacity: .25; stroke: none } .node .gauge { fill-opacity: 1; stroke: none }
.node .id { fill: var(--ink); font-size: 13px; font-weight: bold }
.edge { fill: none; stroke: var(--faint); stroke-width: 1.3; opacity: .7; marker-end: url(#arrow) }
#arrow { fill: var(--faint) }
.grouping { paint-order: stroke; stroke: var(--card); stroke-width: 4px; stroke-linejoin: round }
.chart text { font-size: 10px }
.grid { fill: none; stroke: var(--rule) }
.area { fill: var(--hue); opacity: .18 }
.line { fill: none; stroke: var(--hue); stroke-width: 1.5; stroke-linejoin: round }
.blocked { fill: none; stroke: var(--faint); stroke-dasharray: 3 2 }
.bar { fill: var(--hue); opacity: .7 } .bar:hover { opacity: 1 }
)";
}

}  // namespace storm
