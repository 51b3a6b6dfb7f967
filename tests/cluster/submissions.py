"""For tests of `submit` on the real cluster."""

import json
import subprocess
import tempfile
import unittest
from collections.abc import Iterable
from pathlib import Path

import testbed
from builders import Json

PATIENCE_S = 240
TWO_WORKERS = "--set=config.topology.workers=2"


class SubmittingTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.name = testbed.unique("test")

    def topic(self, partitions: int = 1) -> str:
        topic = testbed.unique("topic")
        testbed.create_topic(topic, partitions)
        return topic

    def write(self, name: str, lines: Iterable[str]) -> Path:
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines))
        return self.folder / name

    def save(self, topology: Json, **config: object) -> Path:
        return self.write("topology.yaml", [json.dumps({**topology, "config": config})])

    def start(self, *arguments: str | Path, **variables: str) -> "subprocess.Popen[str]":
        process = subprocess.Popen(
            [testbed.STORM_RUN, *arguments],
            cwd=self.folder,
            env=testbed.isolated_environment(self.folder) | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self.enterContext(process)
        self.addCleanup(process.terminate)
        return process

    def finish(self, process: "subprocess.Popen[str]", status: int = 0) -> tuple[list[str], str]:
        out, err = process.communicate(timeout=PATIENCE_S)
        self.assertEqual(process.returncode, status, err)
        return out.splitlines(), err

    def submit(self, *arguments: str | Path) -> "subprocess.Popen[str]":
        return self.start(
            "submit", *arguments, f"--nimbus={testbed.NIMBUS}", f"--name={self.name}", TWO_WORKERS
        )

    def cluster(self, action: str, *options: str) -> str:
        """Gives stdout and stderr."""
        name = [] if action == "list" else [self.name]
        out, err = self.finish(self.start("cluster", action, *name, *options, f"--nimbus={testbed.NIMBUS}"))
        return "\n".join([*out, err])

    def await_status(self, text: str) -> str:
        def look() -> str:
            out, _ = self.start("cluster", "status", self.name, f"--nimbus={testbed.NIMBUS}").communicate()
            return out if text in out else ""

        return testbed.wait_for(f"a status with {text}", look)
