"""Runs Nexmark's queries on Apache Flink, in one JVM that listens only on loopback."""

import json
import shutil
import socket
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "cluster"))
sys.path.append(str(Path(__file__).resolve().parents[1] / "nexmark"))

import daemons
from measure import THREADS
from model import BenchError
from queries import Script

SOURCES = Path(__file__).resolve().parent / "flink"
STREAMING = Script(SOURCES / "queries.sql")

SETTINGS = {
    "parallelism.default": THREADS,
    "pipeline.object-reuse": "true",
    "table.local-time-zone": "UTC",
    "table.exec.mini-batch.enabled": "true",
    "table.exec.mini-batch.allow-latency": "2s",
    "table.exec.mini-batch.size": 50_000,
    "taskmanager.memory.managed.size": "512m",
    "rest.bind-port": 0,
    "rest.address": daemons.HOST,
    "rest.bind-address": daemons.HOST,
    "jobmanager.rpc.address": daemons.HOST,
    "jobmanager.bind-host": daemons.HOST,
    "taskmanager.host": daemons.HOST,
    "taskmanager.bind-host": daemons.HOST,
}
JVM_OPTIONS = ["-Xms4g", "-Xmx4g", "-XX:+UseParallelGC", f"-XX:ActiveProcessorCount={THREADS}"]

TYPES = {int: "BIGINT", str: "STRING"}
# Their results change as events come, so Flink writes each change.
UPDATING = {"q4", "q9", "q15", "q16", "q17", "q18", "q19"}
# Their rows begin with the bounds of a window, which Flink writes as dates.
WINDOWED = {"q5", "q7", "q8", "q11", "q12"}

ROWS = r"'format' = 'csv', 'csv.field-delimiter' = '\t', 'csv.disable-quote-character' = 'true'"
CHANGES = "'format' = 'debezium-json'"


def files(path: Path, form: str) -> str:
    return f"WITH ('connector' = 'filesystem', 'path' = '{path}', {form})"


def statements(query: str, events: Path, side: Path, results: Path) -> Iterator[str]:
    """All kinds of event are views of one table, so that the file is read once."""
    tables = STREAMING.fields(query)
    members = ", ".join(
        f"{table} ROW<{', '.join(f'{name} {TYPES[kind]}' for name, kind in fields.items())}>"
        for table, fields in tables.items()
    )
    time = "CURRENT_ROW_TIMESTAMP()" if query == "q12" else "TO_TIMESTAMP_LTZ(ts, 3)"
    timed = f"event_time AS {time}, WATERMARK FOR event_time AS event_time - INTERVAL '4' SECOND"
    as_json, as_csv = "'format' = 'json'", "'format' = 'csv', 'csv.ignore-parse-errors' = 'true'"
    yield f"CREATE TABLE events (ts BIGINT, {members}, {timed}) {files(events, as_json)}"
    # The header becomes a row with no key, which joins nothing.
    yield f"CREATE TABLE side (key BIGINT, `value` STRING) {files(side, as_csv)}"
    for table, fields in tables.items():
        columns = ", ".join(f"e.{table}.{name} AS {name}" for name in fields)
        rows = f"SELECT ts, event_time, {columns} FROM events AS e WHERE e.{table} IS NOT NULL"
        yield f"CREATE VIEW {table} AS {rows}"
    yield from STREAMING.create_views(query)
    sink = files(results, CHANGES if query in UPDATING else ROWS)
    yield f"CREATE TABLE results {sink} AS {STREAMING.statements[query]}"


def final_rows(changes: Iterator[str]) -> Iterator[str]:
    rows: Counter[str] = Counter()
    for change in map(json.loads, changes):
        for state, step in ("before", -1), ("after", 1):
            if change[state]:
                rows["\t".join(map(str, change[state].values()))] += step
    return rows.elements()


def with_bounds_in_ms(line: str) -> str:
    *bounds, rest = line.split("\t", 2)
    times = (round(1000 * datetime.fromisoformat(f"{bound}Z").timestamp()) for bound in bounds)
    return "\t".join([*map(str, times), rest])


@dataclass(frozen=True)
class Flink:
    jvm: "subprocess.Popen[str]"
    folder: Path

    def seconds(self, query: str, events: Path, side: Path) -> float:
        script, results = self.folder / "script.sql", self.folder / "results"
        daemons.make_empty(results)
        script.write_text(";\n".join(statements(query, events, side, results)))
        assert self.jvm.stdin and self.jvm.stdout
        print(script, file=self.jvm.stdin, flush=True)
        answer = self.jvm.stdout.readline()
        if not answer:
            raise BenchError(f"Flink failed in {query}; see {self.folder / 'log'}")
        return int(answer) / 1000

    def written(self) -> Iterator[str]:
        for path in (self.folder / "results").glob("part-*"):
            with path.open() as file:
                yield from file

    def last_rows(self, query: str) -> Iterator[str]:
        """As storm-run prints them."""
        if query in UPDATING:
            return final_rows(self.written())
        return map(with_bounds_in_ms, self.written()) if query in WINDOWED else self.written()


def build(folder: Path) -> str:
    """Gives the class path."""
    jars, classes = folder / "lib/*", folder / "classes"
    try:
        daemons.fetch_jars("flink", jars.parent, SOURCES / "pom.xml")
        daemons.run(
            ["javac", "-proc:none", "-cp", jars, "-d", classes, SOURCES / "RunSql.java"], "compile RunSql"
        )
    except daemons.ClusterError as error:
        raise BenchError(error) from error
    return f"{jars}:{classes}"


@contextmanager
def running(folder: Path) -> Iterator[Flink]:
    class_path, hosts, scratch = build(folder), folder / "hosts", folder / "scratch"
    hosts.write_text(f"{daemons.HOST} localhost {socket.gethostname()}\n")
    daemons.make_empty(scratch)
    properties = [
        "-Djava.net.preferIPv4Stack=true",
        f"-Djdk.net.hosts.file={hosts}",
        f"-Djava.io.tmpdir={scratch}",
    ]
    settings = [f"{key}={value}" for key, value in SETTINGS.items()]
    command = ["java", *JVM_OPTIONS, *properties, "-cp", class_path, "RunSql", *settings]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True
        ) as jvm,
    ):
        try:
            yield Flink(jvm, folder)
        finally:
            jvm.kill()
            jvm.wait()
            for leftover in scratch, folder / "results":
                shutil.rmtree(leftover, ignore_errors=True)
