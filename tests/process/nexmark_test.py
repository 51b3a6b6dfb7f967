"""Holds each of Nexmark's topologies to SQLite, on generated events. NEXMARK_SEED picks others."""

import json
import os
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from random import Random

sys.path.append(str(Path(__file__).resolve().parents[1] / "nexmark"))
sys.path.append(str(Path(__file__).resolve().parents[2] / "topologies/nexmark"))

from events import event_lines
from harness import ROOT, ProcessTest
from queries import BATCH, FIELDS, TITLES, comparable, difference

SEED = int(os.environ.get("NEXMARK_SEED", 1))
# They take five minutes, so that many windows pass, and midnight too.
EVENTS, RATE, START = 6000, 20, datetime(2026, 5, 11, 23, 58, tzinfo=UTC)
SIDE = {key: f"s{key}" for key in range(1000, 1400, 3)}


def utc(ms: int) -> datetime:
    return datetime.fromtimestamp(ms // 1000, UTC)


def split_part(text: str, separator: str, number: int) -> str:
    return "".join(text.split(separator)[number - 1 : number])


def load(lines: list[str]) -> sqlite3.Connection:
    database = sqlite3.connect(":memory:")
    database.create_function("utc_day", 1, lambda ms: f"{utc(ms):%F}")
    database.create_function("utc_minute", 1, lambda ms: f"{utc(ms):%R}")
    database.create_function("utc_hour", 1, lambda ms: utc(ms).hour)
    database.create_function("split_part", 3, split_part)
    events = [json.loads(line) for line in lines]
    for table, fields in FIELDS.items():
        rows = [{"ts": event["ts"], **event[table]} for event in events if table in event]
        database.execute(f"CREATE TABLE {table} (ts, {', '.join(fields)})")
        database.executemany(f"INSERT INTO {table} VALUES (:ts, :{', :'.join(fields)})", rows)
    database.execute("CREATE TABLE side (key INTEGER PRIMARY KEY, value)")
    database.executemany("INSERT INTO side VALUES (?, ?)", SIDE.items())
    for name, text in BATCH.statements.items():
        database.execute(f"CREATE VIEW {name} AS {text}")
    return database


class NexmarkTest(ProcessTest):
    def rows_of(self, query: str, threads: int) -> Counter[str]:
        topology = ROOT / f"topologies/nexmark/{query}.yaml"
        side = ["--input=side=side.csv"] if query == "q13" else []
        done = self.invoke(topology, "events.jsonl", *side, f"--threads={threads}")
        return comparable(query, done.stdout.splitlines())

    def test_every_query_gives_the_rows_of_its_sql(self) -> None:
        lines = list(islice(event_lines(Random(SEED), RATE, START), EVENTS))
        (self.folder / "events.jsonl").write_text("".join(lines))
        (self.folder / "side.csv").write_text(
            "".join(f"{k},{v}\n" for k, v in [("key", "value"), *SIDE.items()])
        )
        database = self.enterContext(closing(load(lines)))
        for query in TITLES:
            rows = database.execute(f"SELECT * FROM {query}")
            expected = comparable(query, ("\t".join(map(str, row)) for row in rows))
            for threads in 1, 64:
                with self.subTest(query, threads=threads):
                    self.assertTrue(expected, "these events give the query no rows")
                    self.assertIsNone(difference(self.rows_of(query, threads), expected))

    def test_the_program_prints_the_events_of_its_seed(self) -> None:
        printed = subprocess.check_output([ROOT / "topologies/nexmark/events.py", "500", "7"], text=True)
        self.assertEqual(printed, "".join(islice(event_lines(Random(7)), 500)))
        members = Counter(member for line in printed.splitlines() for member in json.loads(line))
        self.assertEqual(members, {"ts": 500, "person": 10, "auction": 30, "bid": 460})
