"""Runs the storm-run that STORM_RUN names, for tests that talk to it while it runs."""

import fcntl
import http.client
import json
import os
import resource
import signal
import socket
import subprocess
import sys
import tempfile
import termios
import time
import unittest
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("STORM_RUN", ROOT / "build/storm-run")).resolve()
PATIENCE_S = 120
# 127.0.0.1, as listening_addresses gives it.
LOOPBACK = f"{int.from_bytes(socket.inet_aton('127.0.0.1'), sys.byteorder):08X}"

Json = dict[str, Any]

# Markup, quotes, a line end and a terminal's escape, all of which must stay text.
AWKWARD_NAME = '</title><script>alert("&amp;")</script><img src=x> \\ {}\n\x1b[2J 雷'


def chain(*components: Json, name: str = "chain") -> Json:
    """A spout and bolts in a line."""
    ids = [component["id"] for component in components]
    return {
        "name": name,
        "spouts": list(components[:1]),
        "bolts": list(components[1:]),
        "streams": [{"from": sender, "to": receiver} for sender, receiver in zip(ids, ids[1:], strict=False)],
    }


def load(rate: int, duration: str, **options: object) -> Json:
    phases = [{"rate": rate, "for": duration}]
    return {"id": "load", "type": "generator", "options": {"phases": phases, **options}}


def node(component: str, operator: str, **keys: object) -> Json:
    return {"id": component, "type": operator, **keys}


def echo_and_count(name: str = "echo", /, **counter: object) -> Json:
    """Prints each line of stdin at once, and their counts at the end."""
    topology = chain(
        node("read", "line-reader"),
        node("count", "counter", **counter),
        node("print", "printer", options={"sort": ["line"]}),
        name=name,
    )
    topology["bolts"].append(node("echo", "printer"))
    topology["streams"].append({"from": "read", "to": "echo"})
    return topology


def text_of(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def append(file: Path, text: str) -> None:
    with file.open("a") as out:
        out.write(text)


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def listening_addresses(port: int) -> list[str]:
    """As the kernel writes them, in hexadecimal."""
    tables = [Path("/proc/net", name) for name in ("tcp", "tcp6")]
    rows = [line.split() for table in tables if table.exists() for line in table.read_text().splitlines()]
    return [row[1].split(":")[0] for row in rows if row[1].endswith(f":{port:04X}") and row[3] == "0A"]


def fetch(port: int, path: str = "/metrics") -> tuple[int, str]:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_S)
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def opened(pipe: IO[str] | None) -> IO[str]:
    assert pipe is not None
    return pipe


def send(process: "subprocess.Popen[str]", text: str) -> None:
    opened(process.stdin).write(text)
    opened(process.stdin).flush()


def echo(process: "subprocess.Popen[str]", *lines: str) -> None:
    """Returns once a run of echo_and_count has read these lines."""
    for line in lines:
        send(process, line + "\n")
        assert opened(process.stdout).readline() == line + "\n"


class ProcessTest(unittest.TestCase):
    """Each test has a folder of its own, and fails if it hangs."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        signal.signal(signal.SIGALRM, lambda *_: self.fail("it hangs"))
        signal.alarm(2 * PATIENCE_S)
        self.addCleanup(signal.alarm, 0)

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return name

    def save(self, topology: Json) -> None:
        (self.folder / "topology.yaml").write_text(json.dumps(topology, indent=1, ensure_ascii=False))

    def invoke(
        self, *arguments: str | Path, status: int | None = 0, limits: dict[int, int] | None = None
    ) -> "subprocess.CompletedProcess[str]":
        """Runs it to its end with an empty stdin, under these resource limits. A status of None takes any."""

        def set_limits() -> None:
            for kind, most in (limits or {}).items():
                resource.setrlimit(kind, (most, most))

        done = subprocess.run(
            [PROGRAM, *arguments],
            cwd=self.folder,
            input="",
            capture_output=True,
            encoding="utf-8",
            preexec_fn=set_limits,
        )
        if status is not None:
            self.assertEqual(done.returncode, status, done.stderr)
        return done

    def start(
        self,
        topology: Json,
        *options: str,
        command: str = "run",
        stdout: int = subprocess.PIPE,
        terminal: int | None = None,
    ) -> "subprocess.Popen[str]":
        """A terminal becomes its stderr and controls it."""
        self.save(topology)
        process = subprocess.Popen(
            [PROGRAM, command, "topology.yaml", *options],
            cwd=self.folder,
            env={**os.environ, "TERM": "xterm"},
            stdin=subprocess.PIPE,
            stdout=stdout,
            stderr=subprocess.PIPE if terminal is None else terminal,
            encoding="utf-8",
            start_new_session=True,
            preexec_fn=lambda: prepare_child(terminal),
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def finish(self, process: "subprocess.Popen[str]", status: int = 0) -> tuple[str, str]:
        """Ends its input, and gives the rest of its stdout and stderr."""
        out, err = process.communicate()
        self.assertEqual(process.returncode, status, err)
        return out, err

    def simulate(self, topology: Json, *options: str) -> tuple[str, str]:
        return self.finish(self.start(topology, "--stats-json=stats.json", *options, command="simulate"))

    def stats(self) -> Json:
        stats: Json = json.loads((self.folder / "stats.json").read_text())
        return stats


def prepare_child(terminal: int | None) -> None:
    # The tests themselves may run under nohup.
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    if terminal is not None:
        fcntl.ioctl(terminal, termios.TIOCSCTTY, 0)
