"""The jobs on Nexmark's queries, which are the topologies in topologies/nexmark."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from statistics import geometric_mean, median

sys.path.append(str(Path(__file__).resolve().parents[1] / "nexmark"))

import nexmark_report
import on_flink
from measure import Bench
from model import NEXMARK, SAME_MEMORY, Agreement, BenchError, DuckDb, Figure, Job, Storm, Target
from nexmark_report import Timing
from queries import BATCH, TITLES, comparable, difference

# What these must remember does not grow with the stream.
BOUNDED = [f"q{number}" for number in (0, 1, 2, 5, *range(7, 15), 21, 22)]

DUCKDB_TYPES = {int: "BIGINT", str: "VARCHAR"}
DUCKDB_SETUP = [
    "CREATE MACRO utc_day(ms) AS epoch_ms(ms)::DATE",
    "CREATE MACRO utc_minute(ms) AS strftime(epoch_ms(ms), '%H:%M')",
    "CREATE MACRO utc_hour(ms) AS hour(epoch_ms(ms))",
    """CREATE VIEW side AS FROM read_csv('$nexmark_side', header = true, auto_detect = false,
                                         columns = {key: 'BIGINT', value: 'VARCHAR'})""",
]


def on_storm_run(query: str, events: str = "$nexmark") -> Storm:
    return Storm(query, events + (" --input side=$nexmark_side" if query == "q13" else ""), folder=NEXMARK)


def on_duckdb(query: str) -> DuckDb:
    """It is told the types, and reads only the fields that the query names."""
    tables = []
    for table, fields in BATCH.fields(query).items():
        struct = ", ".join(f"{name} {DUCKDB_TYPES[kind]}" for name, kind in fields.items())
        tables.append(f"""
            CREATE VIEW {table} AS SELECT ts, member.*
            FROM read_json('$nexmark', format = 'newline_delimited',
                           columns = {{ts: 'BIGINT', {table}: 'STRUCT({struct})'}}) AS events (ts, member)
            WHERE member IS NOT NULL""")
    return DuckDb(BATCH.statements[query], setup=(*DUCKDB_SETUP, *tables, *BATCH.create_views(query)))


def printed(bench: Bench) -> Iterator[str]:
    with bench.output_path.open() as file:
        yield from file


@dataclass(frozen=True)
class Peer:
    # Runs a query once.
    seconds: Callable[[str], float]
    last_rows: Callable[[str], Iterable[str]]


@contextmanager
def duckdb(bench: Bench) -> Iterator[Peer]:
    yield Peer(lambda query: bench.cost(on_duckdb(query)).seconds, lambda _: printed(bench))


@contextmanager
def flink(bench: Bench) -> Iterator[Peer]:
    """Before a query is first timed, it runs on a part of the events to warm the JVM up."""
    few, events, side = (Path(bench.with_inputs(f"$nexmark{end}")) for end in ("_short", "", "_side"))
    warm: set[str] = set()
    with on_flink.running(bench.folder / "flink") as engine:

        def seconds(query: str) -> float:
            if query not in warm:
                # The first query has all of Flink's own code to warm up too.
                engine.seconds(query, few if warm else events, side)
                warm.add(query)
            return engine.seconds(query, events, side)

        yield Peer(seconds, engine.last_rows)


def compare(query: str, bench: Bench, peer: Peer, rounds: int) -> Timing:
    """The two take turns. The outputs are those of the first round."""
    ours = [bench.cost(on_storm_run(query))]
    our_rows = comparable(query, printed(bench))
    theirs = [peer.seconds(query)]
    if not our_rows:
        raise BenchError("storm-run printed nothing")
    if mismatch := difference(our_rows, comparable(query, peer.last_rows(query))):
        raise BenchError(mismatch)
    for _ in range(rounds - 1):
        ours.append(bench.cost(on_storm_run(query)))
        theirs.append(peer.seconds(query))
    return Timing(
        median(cost.seconds for cost in ours), median(theirs), median(c.peak_mib or 0 for c in ours)
    )


@dataclass(frozen=True)
class Contest:
    """The queries against one peer. NAME-q5 stands for one of them."""

    name: str
    title: str
    peer_name: str
    start_peer: Callable[[Bench], AbstractContextManager[Peer]]
    queries: list[str]
    mean: Target
    worst: Target
    slow: bool = False

    def chosen(self, patterns: list[str]) -> list[str]:
        return [
            query
            for query in self.queries
            if any(fnmatch(name, each) for name in (self.name, f"{self.name}-{query}") for each in patterns)
        ]

    def run(self, bench: Bench, queries: list[str], rounds: int) -> bool:
        """The mean is judged only if it is that of all queries."""
        speedups = {}
        with self.start_peer(bench) as peer:
            for query in queries:
                try:
                    timing = compare(query, bench, peer, rounds)
                except BenchError as error:
                    print(f"  {query:<4} FAILED: {error}", flush=True)
                    nexmark_report.update(bench.folder, self.peer_name, query, None)
                    continue
                print(
                    f"  {query:<4} {TITLES[query]:<26} {timing.ours:6.3f} s {timing.peak_mib:6.1f} MiB"
                    f"   {self.peer_name} {timing.theirs:6.3f} s {timing.speedup:7.2f}x",
                    flush=True,
                )
                nexmark_report.update(bench.folder, self.peer_name, query, timing)
                speedups[query] = timing.speedup
        if not speedups:
            return False
        mean = self.mean if len(speedups) == len(self.queries) else Target(Figure.SPEEDUP)
        worst = min(speedups, key=speedups.__getitem__)
        print(f"  The geometric mean of {len(speedups)}, and then the worst, which is {worst}:")
        met = [mean.judge(geometric_mean(speedups.values())), self.worst.judge(speedups[worst])]
        return all(met) and len(speedups) == len(queries)


def memory(query: str) -> Job:
    title = f"Nexmark's {query} on 10 million events, against 1 million"
    tenfold, once = on_storm_run(query, "$nexmark_long"), on_storm_run(query)
    return Job(
        f"nexmark-memory-{query}", title, tenfold, once, [SAME_MEMORY], Agreement.NONE, slow=True, long=True
    )


JOBS: list[Job | Contest] = [
    Contest(
        "nexmark",
        "Nexmark on 1 million events, against DuckDB; nexmark-q5 is one query",
        "DuckDB",
        duckdb,
        list(TITLES),
        mean=Target(Figure.SPEEDUP, 2, 4),
        worst=Target(Figure.SPEEDUP, 1),
    ),
    Contest(
        "nexmark-flink",
        "Nexmark but for q6, against Flink once it has warmed up; nexmark-flink-q5 is one query",
        "Flink",
        flink,
        [query for query in TITLES if query in on_flink.STREAMING.statements],
        mean=Target(Figure.SPEEDUP, 10, 25),
        worst=Target(Figure.SPEEDUP),
        slow=True,
    ),
    *map(memory, BOUNDED),
]
