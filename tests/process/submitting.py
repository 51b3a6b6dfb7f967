"""For tests of `submit` on the mock of Storm."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import mock_storm
from harness import PROGRAM, ROOT, Json, ProcessTest, chain, node, text_of

SAMPLES = ROOT / "topologies"
LINES = [f"line {number} of many" for number in range(3000)]
READ = node("read", "line-reader", options={"paths": "lines.txt"})
RELAY = node("relay", "filter", parallelism=2, options={"where": "true"})
PRINT = node("print", "printer")
COUNT = node("count", "counter", parallelism=2)

# Passes lines on, but fails the first attempt at each that has a 7 in it.
PICKY_CHILD = """
import json, os, sys
def messages():
    text = ""
    for line in sys.stdin:
        if line == "end\\n":
            yield json.loads(text)
            text = ""
        else:
            text += line
def send(**message):
    print(json.dumps(message), "end", sep="\\n", flush=True)
incoming, seen = messages(), set()
next(incoming)
send(pid=os.getpid())
for message in incoming:
    if message["stream"] == "__heartbeat":
        send(command="sync")
    elif "7" in (line := message["tuple"][0]) and line not in seen:
        seen.add(line)
        send(command="fail", id=message["id"])
    else:
        send(command="emit", tuple=[line], anchors=[message["id"]], need_task_ids=False)
        send(command="ack", id=message["id"])
"""


def picky(**options: object) -> Json:
    command = [sys.executable, "-c", PICKY_CHILD]
    return node("picky", "shell", options={"command": command, "fields": ["line"], **options})


def small_batches(*components: Json) -> Json:
    return {**chain(*components), "config": {"storm-run.batch.size": 50, "topology.workers": 2}}


def tracked(topology: Json) -> Json:
    return {**topology, "config": {**topology["config"], "topology.max.spout.pending": 200}}


class MockClusterTest(ProcessTest):
    installed: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.installed = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        mock_storm.install(Path(PROGRAM), cls.installed)

    def setUp(self) -> None:
        super().setUp()
        self.write("lines.txt", text_of(LINES))

    def call(self, *arguments: str | Path, status: int = 0, **variables: str) -> tuple[list[str], str]:
        done = subprocess.run(
            [self.installed / "storm-run", *arguments],
            cwd=self.folder,
            env={**os.environ, "JAVA_HOME": str(self.installed), "REPORT": "report.json", **variables},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout.splitlines(), done.stderr

    def submit(
        self, topology: Json, *options: str, status: int = 0, **faults: object
    ) -> tuple[list[str], str]:
        self.save(topology)
        arguments = ["submit", "topology.yaml", "--wait", "--stats-json=stats.json", *options]
        return self.call(*arguments, status=status, FAULTS=json.dumps(faults))

    def report(self) -> Json:
        """The mock's count of `tuples` by stream, and the kills that the run was `spared`."""
        report: Json = json.loads((self.folder / "report.json").read_text())
        return report
