"""What the manual says of event time and keyed operators, in the plainest code."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

LEAP_MS = 15 * 60 * 1000
MOST_EMPTY_SLIDES = 1000


class Event(NamedTuple):
    key: str
    ts: int
    value: int
    # No two have the same, and they grow along a file.
    serial: int


Bounds = tuple[int, int]
Windows = dict[Bounds, list[Event]]
Pair = tuple[Event | None, Event | None]


def source_times(source: list[Event]) -> list[int]:
    """After each of two or more events."""
    first, second = source[:2]
    times, doubted = [second.ts if first.ts > second.ts + LEAP_MS else first.ts], None
    for event in source[1:]:
        time = times[-1]
        if event.ts <= time + LEAP_MS:
            time = max(time, event.ts)
        elif doubted is not None:
            time = min(doubted, event.ts)
        doubted = event.ts if event.ts > time + LEAP_MS else None
        times.append(time)
    return times


def timely(source: list[Event], lag: int | None, slide: int = 1) -> list[Event]:
    """Those that are not late for windows that end on multiples of the slide."""
    if lag is None:
        return source
    judged = zip(source[1:], source_times(source), strict=False)
    return source[:1] + [event for event, time in judged if (event.ts // slide + 1) * slide > time - lag]


def in_order(events: Iterable[Event]) -> list[Event]:
    return sorted(events, key=lambda event: (event.ts, event.serial))


def by_key(events: Iterable[Event]) -> dict[str, list[Event]]:
    groups = defaultdict(list)
    for event in in_order(events):
        groups[event.key].append(event)
    return groups


def gather(events: list[Event], windows_of: Callable[[int], Iterable[Bounds]]) -> Windows:
    windows = defaultdict(list)
    for event in events:
        for bounds in windows_of(event.ts):
            windows[bounds].append(event)
    return windows


def sliding(events: list[Event], length: int, slide: int) -> Windows:
    ends = range(slide, length + 1, slide)
    return gather(
        events, lambda ts: [(ts - ts % slide + end - length, ts - ts % slide + end) for end in ends]
    )


def stepping(events: list[Event], length: int, step: int) -> Windows:
    ends = range(step, length + 1, step)
    return gather(
        events, lambda ts: [(ts - ts % length, ts - ts % length + end) for end in ends if end > ts % length]
    )


def running(events: list[Event], slide: int) -> Windows:
    panes = sorted({event.ts // slide for event in events})
    shown = panes[-1:]
    for pane, following in zip(panes, panes[1:], strict=False):
        shown += [pane] if following - pane - 1 > MOST_EMPTY_SLIDES else range(pane, following)
    return gather(events, lambda ts: [(panes[0] * slide, (p + 1) * slide) for p in shown if p >= ts // slide])


def sessions(events: list[Event], gap: int) -> Windows:
    windows: Windows = defaultdict(list)
    for group in by_key(events).values():
        start = 0
        for end, event in enumerate(group, 1):
            if end == len(group) or group[end].ts - event.ts > gap:
                windows[group[start].ts, event.ts + gap] += group[start:end]
                start = end
    return windows


def percentile(values: list[int], percent: int) -> int:
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]


def top(events: list[Event], count: int, keeps_ties: bool) -> list[Event]:
    """Of one key, by value."""
    ranked = sorted(events, key=lambda event: (-event.value, event.ts, event.serial))
    return [
        e for n, e in enumerate(ranked) if n < count or (keeps_ties and e.value == ranked[count - 1].value)
    ]


def dedupe(events: list[Event], within: float) -> list[Event]:
    passed: list[Event] = []
    for group in by_key(events).values():
        passed.append(group[0])
        for event in group[1:]:
            if event.ts - passed[-1].ts >= within:
                passed.append(event)
    return passed


def matches(first: list[Event], second: list[Event], within: tuple[float, float], latest: bool) -> list[Pair]:
    partners = by_key(second)
    pairs: list[Pair] = []
    for one in first:
        others = partners.get(one.key, [])
        if latest:
            others = [other for other in others if other.ts <= one.ts][-1:]
        pairs += [(one, other) for other in others if within[0] <= other.ts - one.ts <= within[1]]
    return pairs


def with_unmatched(pairs: list[Pair], first: list[Event], second: list[Event], join: str) -> list[Pair]:
    matched = {event for pair in pairs for event in pair}
    left: list[Pair] = [(e, None) for e in first if e not in matched and join in ("left", "outer")]
    right: list[Pair] = [(None, e) for e in second if e not in matched and join in ("right", "outer")]
    return pairs + left + right
