"""Keeps the latest timing of each Nexmark query against each peer, and makes a table and a chart of them."""

import json
import math
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import geometric_mean

sys.path.append(str(Path(__file__).resolve().parents[1] / "nexmark"))

from queries import TITLES

# These have contrast on both a white and a dark page.
COLOURS = {"DuckDB": "#2f81d6", "Flink": "#d9731a"}
INK = "#767f89"
# In pixels.
LABELS, PANEL, LONGEST_BAR, TOP, ROW = 220, 300, 240, 48, 20

MEAN = "Geometric mean"


@dataclass(frozen=True)
class Timing:
    """Medians of the same rounds, in seconds. The memory is storm-run's."""

    ours: float
    theirs: float
    peak_mib: float

    @property
    def speedup(self) -> float:
        return self.theirs / self.ours


# By peer and query.
Results = dict[str, dict[str, Timing]]


def update(folder: Path, peer: str, query: str, timing: Timing | None) -> None:
    """A query that failed has no timing, and loses its earlier one."""
    path = folder / "nexmark.json"
    kept = json.loads(path.read_text()) if path.exists() else {name: {} for name in COLOURS}
    kept[peer].pop(query, None)
    if timing:
        kept[peer][query] = asdict(timing)
    path.write_text(json.dumps(kept, indent=1) + "\n")
    results = {name: {key: Timing(**each) for key, each in timings.items()} for name, timings in kept.items()}
    for suffix, lines in (".md", table(results)), (".svg", chart(results)):
        path.with_suffix(suffix).write_text("\n".join(lines) + "\n", encoding="utf-8")


def speedups(timings: dict[str, Timing]) -> dict[str, float]:
    each = {query: timing.speedup for query, timing in timings.items()}
    return {**each, MEAN: geometric_mean(each.values())} if each else {}


def table(results: Results) -> Iterator[str]:
    """storm-run has a column for each peer, since only times from the same rounds compare."""

    def cells(timing: Timing | None) -> str:
        return (
            f"{timing.ours:.2f} s | {timing.theirs:.2f} s | {timing.speedup:.1f}×" if timing else "– | – | –"
        )

    yield "| Query | " + " | ".join(f"storm-run | {peer} | Speed-up" for peer in results) + " |"
    yield "|---|" + "--:|" * 3 * len(results)
    for query, title in TITLES.items():
        yield f"| {query} {title} | " + " | ".join(cells(each.get(query)) for each in results.values()) + " |"
    means = (f"**{speedups(each)[MEAN]:.1f}×**" if each else "–" for each in results.values())
    yield f"| **{MEAN}** | " + " | ".join(f"| | {mean}" for mean in means) + " |"


def baseline(row: str) -> int:
    return TOP + ROW * (len(TITLES) if row == MEAN else list(TITLES).index(row)) + (20 if row == MEAN else 14)


def text(x: float, y: float, content: str, bold: bool = False) -> str:
    weight = ' font-weight="bold"' if bold else ""
    return f'<text x="{x:.0f}" y="{y:.0f}"{weight}>{content}</text>'


def panel(peer: str, ratios: dict[str, float], left: int) -> Iterator[str]:
    """Its bars start at 0, and it has a scale of its own."""
    unit = LONGEST_BAR / math.ceil(max([1, *ratios.values()]))
    yield text(left, 18, f"Times as fast as {peer}", bold=True)
    for row in [*TITLES, MEAN]:
        y = baseline(row)
        if row not in ratios:
            yield text(left + unit + 6, y, "not run")
            continue
        width = unit * ratios[row]
        yield f'<rect x="{left}" y="{y - 11}" width="{width:.1f}" height="13" rx="2" fill="{COLOURS[peer]}"/>'
        yield text(left + max(width, unit) + 6, y, f"{ratios[row]:.1f}×", bold=row == MEAN)
    yield text(left + unit - 6, TOP - 8, "1×")
    par = f"M{left + unit:.1f} {TOP - 4}V{baseline(MEAN) + 6}"
    yield f'<path d="{par}" stroke="{INK}" stroke-dasharray="3 3"/>'


def chart(results: Results) -> Iterator[str]:
    width, height = LABELS + PANEL * len(results), baseline(MEAN) + 12
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" font-family="Helvetica, Arial, sans-serif" '
        f'font-size="13" fill="{INK}">'
    )
    yield f"<title>The speed of storm-run on Nexmark, against {' and '.join(results)}</title>"
    for query, title in TITLES.items():
        yield text(4, baseline(query), query) + text(38, baseline(query), title)
    yield text(4, baseline(MEAN), MEAN, bold=True)
    for place, (peer, timings) in enumerate(results.items()):
        yield from panel(peer, speedups(timings), LABELS + PANEL * place)
    yield "</svg>"
