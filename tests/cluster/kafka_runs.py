"""Topologies, topics and runs for the tests of Kafka."""

import json
import os
import signal
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import kafka_requests
import testbed
from builders import Json, chain, node
from kafka_relay import Relay

PATIENCE_S = 60


def reader(topic: str, brokers: str = testbed.BROKERS, **options: Any) -> Json:
    return node("read", "kafka-reader", brokers=brokers, topic=topic, **options)


def writer(topic: str, brokers: str = testbed.BROKERS, **options: Any) -> Json:
    return node("write", "kafka-writer", brokers=brokers, topic=topic, **options)


def numbers(start: int, stop: int) -> list[str]:
    return [str(number) for number in range(start, stop)]


def stamped(*times: int) -> list[str]:
    return [json.dumps({"ts": ts}) for ts in times]


def produce_bytes(topic: str, lines: bytes, *options: str) -> None:
    command = ["kcat", "-b", testbed.BROKERS, "-P", "-t", topic, "-p", "0", *options]
    subprocess.run(command, input=lines, check=True, capture_output=True, timeout=PATIENCE_S)


PRINT = node("print", "printer")
SECONDS = [
    node("parse", "json-parser", field="value", fields=["ts"]),
    node("count", "aggregate", compute={"n": "count()"}, window={"length": "1s", "time": "ts", "lag": "0s"}),
    PRINT,
]


class Run:
    """A storm-run whose stdout and stderr go to files."""

    def __init__(
        self, program: Path, folder: Path, arguments: Sequence[str | Path], environment: Mapping[str, str]
    ) -> None:
        self.paths = [folder / testbed.unique(name) for name in ("out", "err")]
        with self.paths[0].open("w") as out, self.paths[1].open("w") as err:
            self.process = subprocess.Popen(
                [program, *arguments],
                cwd=folder,
                env={**os.environ, **environment},
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
            )

    @property
    def out(self) -> str:
        return self.paths[0].read_text()

    @property
    def err(self) -> str:
        return self.paths[1].read_text()

    @property
    def rows(self) -> list[list[str]]:
        return [line.split("\t") for line in self.out.splitlines()]

    @property
    def values(self) -> list[str]:
        return [row[0] for row in self.rows]

    def until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            assert self.process.poll() is None, f"it has ended: {self.err}"
            assert time.monotonic() < deadline, f"it never happened: {self.out[-500:]}{self.err}"
            time.sleep(0.05)

    def ends(self, status: int = 0) -> Self:
        assert self.process.wait(PATIENCE_S) == status, f"status {self.process.returncode}: {self.err}"
        return self

    def stop(self) -> Self:
        self.process.terminate()
        return self.ends(128 + signal.SIGTERM)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


class KafkaTest(unittest.TestCase):
    program = Path(testbed.STORM_RUN).resolve()

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.group = testbed.unique("group")

    def topic(self, *partitions: Sequence[str], config: Mapping[str, str] | None = None) -> str:
        """A new topic with these messages in each partition."""
        topic = testbed.unique("topic")
        testbed.create_topic(topic, len(partitions) or 1, config)
        self.addCleanup(kafka_requests.delete_topic, topic)
        for partition, messages in enumerate(partitions):
            if messages:
                testbed.produce(topic, messages, partition)
        return topic

    def relay(self) -> Relay:
        relay = Relay()
        self.addCleanup(relay.close)
        return relay

    def command(self, *arguments: str | Path, **environment: str) -> Run:
        run = Run(self.program, self.folder, arguments, environment)
        self.addCleanup(run.kill)
        return run

    def start(self, topology: Json, *options: str, command: str = "run", **environment: str) -> Run:
        name = testbed.unique("topology") + ".yaml"
        (self.folder / name).write_text(json.dumps(topology))
        return self.command(command, name, *options, **environment)

    def read(self, topic: str, *arguments: str, **options: Any) -> Run:
        return self.start(chain(reader(topic, until_end=True, **options), PRINT), *arguments)

    def stats(self, component: str) -> Any:
        return json.loads((self.folder / "stats.json").read_text())["components"][component]
