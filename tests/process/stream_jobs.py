"""Seeded jobs on event time: their input, a topology of any shape, and the rows that it must print."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from random import Random

import plain_streams as plain
from harness import Json, node
from plain_streams import Event, Windows

START_MS = 1_772_442_000_000
YEAR_MS = 365 * 86_400_000
EVENTS = 700

Rows = Iterable[Sequence[object]]

# Adds up the values of a key, and emits them a second after the first.
BATCHING = """
function process(t)
  if not state.values then state.values = {}; set_timer(t.ts + 1000) end
  table.insert(state.values, t.value)
end
function timer(key, ms, ended)
  emit(key[1], ms, table.concat(state.values, " "), ended)
  state = nil
end"""

NUMBERING = "function process(t) state.seen = (state.seen or 0) + 1; emit(t.serial, state.seen) end"


class StreamJob:
    """Each of its KINDS adds bolts, of which the last is printed, and gives the rows to expect."""

    def __init__(self, kind: "Callable[[StreamJob], Rows]", seed: str, folder: Path) -> None:
        self.random = Random(seed)
        self.folder = folder
        self.lag = self.random.choice([None, 0, 300, 300, 2000])
        self.keys = self.random.choice([1, 5, 200])
        self.serial = 0
        self.last_time = 0
        config = {"storm-run.batch.size": self.random.choice([3, 50, 4096])}
        self.topology: Json = {"config": config, "spouts": [], "bolts": [], "streams": []}
        self.expected = sorted(json.dumps(list(row)) for row in kind(self))
        self.add(node("print", "printer", options={"path": "out.jsonl"}), self.topology["bolts"][-1]["id"])

    def printed(self) -> list[str]:
        lines = (self.folder / "out.jsonl").read_text().splitlines()
        return sorted(json.dumps(list(json.loads(line).values())) for line in lines)

    def add(self, bolt: Json, *senders: str, **stream: object) -> None:
        self.topology["bolts"].append({"parallelism": self.random.choice([1, 2, 5]), **bolt})
        self.topology["streams"] += [{"from": sender, "to": bolt["id"], **stream} for sender in senders]

    def add_keyed(self, operator: str, *senders: str, combine: bool = False, **options: object) -> None:
        memory = self.random.choice([{}, {"memory": "1KiB"}, {"memory": "64KiB"}])
        memory = {"memory": "1MiB"} if operator == "co-group" else memory
        self.add(node(operator, operator, options=options | memory), *senders, combine=combine)

    def timing(self) -> Json:
        return {"time": "ts"} | ({} if self.lag is None else {"lag": f"{self.lag}ms"})

    def events(self, file: int, files: int) -> list[Event]:
        """With disorder beyond any lag, ties, pauses and strays. No two files share a time."""
        events, time = [], START_MS
        for _ in range(EVENTS // files):
            time += self.random.choices([0, 10, 60, 3000, 3_600_000], [100, 100, 100, 4, 0.5])[0]
            offset = self.random.choices([0, -200, -3000, YEAR_MS], [200, 80, 10, 0.7])[0]
            ts = (time + int(offset * self.random.random())) // 10 * 10 + file
            self.serial += 1
            events.append(
                Event(f"k{self.random.randrange(self.keys)}", ts, self.random.randrange(30), self.serial)
            )
        return events

    def read(self, name: str, slide: int = 1) -> list[Event]:
        """Adds a bolt of this name that emits events, and gives those that are not late."""
        count = self.random.choice([1, 1, 3])
        files = {f"{name}-{file}.jsonl": self.events(file, count) for file in range(count)}
        for path, events in files.items():
            times = [event.ts for event in events] if self.lag is None else plain.source_times(events)
            self.last_time = max(self.last_time, *times)
            (self.folder / path).write_text("".join(json.dumps(event._asdict()) + "\n" for event in events))
        reader = node(f"read-{name}", "line-reader", options={"paths": list(files)})
        self.topology["spouts"].append({**reader, "parallelism": self.random.choice([1, 2])})
        self.add(node(name, "json-parser", options={"fields": Event._fields}, cost="1ms"), reader["id"])
        return [event for events in files.values() for event in plain.timely(events, self.lag, slide)]

    def window(self, *shapes: str) -> tuple[Json, int, Callable[[list[Event]], Windows]]:
        """The option, the slide that decides what is late, and the windows of some events."""
        shape = self.random.choice(shapes)
        slide = self.random.choice([500, 2000])
        length = slide * self.random.choice([1, 2, 7])
        if shape == "gap":
            return {"gap": f"{slide // 10}ms"} | self.timing(), 1, lambda e: plain.sessions(e, slide // 10)
        if shape == "running":
            return {"slide": f"{slide}ms"} | self.timing(), slide, lambda e: plain.running(e, slide)
        reference = plain.sliding if shape == "slide" else plain.stepping
        option = {"length": f"{length}ms", shape: f"{slide}ms"} | self.timing()
        return option, slide, lambda events: reference(events, length, slide)

    def totals(self) -> Rows:
        window, slide, windows_of = self.window("slide", "slide", "step", "running", "gap")
        events = self.read("events", slide)
        functions = ["count", "sum", "min", "max", "distinct", "p90"]
        compute = {function: f"{function}(value)" for function in functions}
        combine = "gap" not in window and self.random.random() < 0.4
        self.add_keyed("aggregate", "events", combine=combine, by="key", compute=compute, window=window)
        for bounds, inside in windows_of(events).items():
            for key, group in plain.by_key(inside).items():
                values = [event.value for event in group]
                extremes = min(values), max(values)
                yield (
                    *bounds,
                    key,
                    len(values),
                    sum(values),
                    *extremes,
                    len(set(values)),
                    plain.percentile(values, 90),
                )

    def rankings(self) -> Rows:
        window, slide, windows_of = self.window("slide", "step", "running", "gap")
        events = self.read("events", slide)
        ties = self.random.choice(["cut", "keep"])
        self.add_keyed("ranker", "events", by="key", sort=["-value"], top=2, ties=ties, window=window)
        for bounds, inside in windows_of(events).items():
            for group in plain.by_key(inside).values():
                yield from ((*bounds, *event) for event in plain.top(group, 2, ties == "keep"))

    def roll_up(self) -> Rows:
        window, slide, windows_of = self.window("slide", "step", "gap")
        events = self.read("events", slide)
        self.add_keyed("counter", "events", by="key", window=window)
        coarse = {"length": "10s", "time": "window_start"}
        self.add_keyed("aggregate", "counter", by="key", compute={"most": "max(count)"}, window=coarse)
        most: dict[tuple[int, str], int] = defaultdict(int)
        for (start, _), inside in windows_of(events).items():
            for key, group in plain.by_key(inside).items():
                most[start - start % 10_000, key] = max(most[start - start % 10_000, key], len(group))
        return [(start, start + 10_000, key, count) for (start, key), count in most.items()]

    def count_later(self, sender: str, time: str, times: Iterable[int]) -> Rows:
        """Behind a bolt that gives its rows times of their own, no lag is needed."""
        window = {"length": "1s", "time": time, "lag": "0s"}
        self.add_keyed("aggregate", sender, compute={"rows": "count()"}, window=window)
        starts = [ts - ts % 1000 for ts in times]
        return [(start, start + 1000, starts.count(start)) for start in set(starts)]

    def dedupe(self) -> Rows:
        events = self.read("events")
        within = self.random.choice([math.inf, 60, 2000])
        period: Json = {} if within == math.inf else {"within": f"{within}ms"}
        self.add_keyed("dedupe", "events", by="key", **period, **self.timing())
        passed = plain.dedupe(events, within)
        return (
            passed if self.random.random() < 0.7 else self.count_later("dedupe", "ts", (e.ts for e in passed))
        )

    def join_inputs(self) -> list[Json]:
        return [{"from": "first", "key": "key"}, {"from": "second", "key": "key", "prefix": "other_"}]

    def stream_join(self) -> Rows:
        self.keys = max(self.keys, 5)
        first, second = self.read("first"), self.read("second")
        latest = self.random.random() < 0.3
        within = self.random.choice(
            [(-300, 300), (-900, -100), (0, 0), *([] if latest else [(0, 500), (50, 200)])]
        )
        join = self.random.choice(["inner", "inner", "left", "right", "outer"])
        options = {"join": join, "match": "latest" if latest else "all", **self.timing()}
        bounded = not latest or join in ("right", "outer") or self.random.random() < 0.5
        options |= {"within": [f"{bound}ms" for bound in within]} if bounded else {}
        self.add_keyed("stream-join", "first", "second", inputs=self.join_inputs(), **options)
        pairs = plain.matches(first, second, within if bounded else (-math.inf, math.inf), latest)
        if join == "inner" and self.random.random() < 0.5:
            return self.count_later("stream-join", "ts", (one.ts for one, _ in pairs if one))
        return [joined(pair) for pair in plain.with_unmatched(pairs, first, second, join)]

    def windowed_join(self) -> Rows:
        self.keys = 200
        window, slide, windows_of = self.window("slide", "step", "gap")
        first, second = self.read("first", slide), self.read("second", slide)
        self.add_keyed("co-group", "first", "second", inputs=self.join_inputs(), join="left", window=window)
        for bounds, inside in windows_of(first + second).items():
            ones = [event for event in inside if event.serial < second[0].serial]
            others = [event for event in inside if event.serial >= second[0].serial]
            pairs = plain.matches(ones, others, (-math.inf, math.inf), False)
            yield from (
                (*bounds, *joined(pair)) for pair in plain.with_unmatched(pairs, ones, others, "left")
            )

    def timers(self) -> Rows:
        events = self.read("events")
        fields = ["key", "due", "values", "ended"]
        self.add_keyed("script", "events", by="key", fields=fields, lua=BATCHING, **self.timing())
        for key, group in plain.by_key(events).items():
            while group:
                due = group[0].ts + 1000
                yield (
                    key,
                    due,
                    " ".join(str(event.value) for event in group if event.ts <= due),
                    due > self.last_time,
                )
                group[:] = [event for event in group if event.ts > due]

    def expiring_state(self) -> Rows:
        events = self.read("events")
        fields = ["serial", "seen"]
        self.add_keyed(
            "script", "events", by="key", ttl="500ms", fields=fields, lua=NUMBERING, **self.timing()
        )
        for inside in plain.sessions(events, 499).values():
            for group in plain.by_key(inside).values():
                yield from ((event.serial, seen) for seen, event in enumerate(group, 1))


def joined(pair: plain.Pair) -> list[object]:
    return [value for event in pair for value in event or [None] * len(Event._fields)]


KINDS: list[Callable[[StreamJob], Rows]] = [
    StreamJob.totals,
    StreamJob.rankings,
    StreamJob.roll_up,
    StreamJob.dedupe,
    StreamJob.stream_join,
    StreamJob.windowed_join,
    StreamJob.timers,
    StreamJob.expiring_state,
]
