"""Stands in for Java and Storm under `storm-run submit --wait`: it starts the processes, carries their tuples
and keeps the blob store, with the faults that the variable FAULTS asks for.

FAULTS is JSON. `seed` decides all chances. `drop` and `repeat` are shares of all tuples. `kills` is a list of
deaths, one after the other: each has the `ids` of the components whose first tasks die together, and comes
`after` so many more tuples on the `stream`, which is any with rows unless it is named, counted from when the
blob store has had so many `pushes`. `refused_pushes` has the numbers of those that fail. `activates` has a
failed topology activated again.
"""

import enum
import json
import os
import random
import selectors
import shutil
import struct
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

Kind = enum.IntEnum(
    "Kind",
    "START TUPLE PRINTED MIRRORED QUESTION ACTIVATED EMIT RESTED LOG ERROR FAILURE DELIVERY STATUS PULL PUSH "
    "REQUEST REPLY",
    start=0,
)
HEADER = struct.Struct(">IIII")
PULSE = 0
FAULTS = json.loads(os.environ.get("FAULTS", "{}"))


class RefusalError(Exception):
    pass


@dataclass
class Frame:
    kind: Kind
    body: bytes = b""
    task: int = 0
    stream: int = 0

    def encoded(self) -> bytes:
        return HEADER.pack(len(self.body), self.kind, self.task, self.stream) + self.body


@dataclass(eq=False)
class TaskProcess:
    task: int
    process: "subprocess.Popen[bytes]"
    unsent: bytearray = field(default_factory=bytearray)
    unread: bytearray = field(default_factory=bytearray)

    def send(self, kind: Kind, body: bytes = b"") -> None:
        self.unsent += Frame(kind, body).encoded()

    def flush(self) -> None:
        assert self.process.stdin
        try:
            del self.unsent[: os.write(self.process.stdin.fileno(), self.unsent)]
        except (BlockingIOError, BrokenPipeError):
            return

    def frames(self) -> Iterator[Frame]:
        assert self.process.stdout
        more = os.read(self.process.stdout.fileno(), 1 << 20)
        if not more:
            raise RefusalError("a task's process has ended")
        self.unread += more
        while len(self.unread) >= HEADER.size:
            size, kind, task, stream = HEADER.unpack_from(self.unread)
            if len(self.unread) < HEADER.size + size:
                return
            body = bytes(self.unread[HEADER.size : HEADER.size + size])
            del self.unread[: HEADER.size + size]
            yield Frame(Kind(kind), body, task, stream)


class Cluster:
    def __init__(self, content: Path, folder: Path) -> None:
        description = json.loads((content / "storm-run-topology.json").read_text())
        self.resources, self.folder = content / "resources", folder
        self.workers = description["config"]["topology.workers"]
        self.streams = description["streams"]
        self.routes = {(route["from"], route["stream"], route["to"]) for route in description["routes"]}
        self.ids = [each["id"] for each in description["components"] for _ in range(each["tasks"])]
        self.random = random.Random(FAULTS.get("seed", 0))
        self.kills = list(FAULTS.get("kills", []))
        self.carried = self.pushes = 0
        self.letters = [0] * len(self.streams)
        self.submission = time.time_ns()
        self.is_active = True
        self.delivery: tuple[TaskProcess, bytes] | None = None
        self.printing: TaskProcess | None = None
        self.status = b""
        self.selector = selectors.DefaultSelector()
        (folder / "blobs").mkdir()
        self.processes = [self.start(task) for task in range(len(self.ids))]

    def start(self, task: int) -> TaskProcess:
        command = [self.resources / "storm-run", Path("storm-task"), self.resources]
        process = subprocess.Popen(command, cwd="/", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin and process.stdout
        os.set_blocking(process.stdin.fileno(), False)
        task_process = TaskProcess(task, process)
        worker = task % self.workers
        start = {
            "task": task,
            "awaited": True,
            "submission": self.submission,
            "worker": f"mock:{worker}",
            "neighbours": list(range(worker, len(self.ids), self.workers)),
            "scratch": tempfile.mkdtemp(dir=self.folder),
        }
        task_process.send(Kind.START, json.dumps(start).encode())
        self.selector.register(process.stdout, selectors.EVENT_READ, task_process)
        return task_process

    def next_delivery(self) -> bytes:
        if self.printing:
            self.printing.send(Kind.PRINTED)
        self.run_briefly()
        self.printing, delivery = self.delivery or (None, b"")
        self.delivery = None
        return delivery

    def ask(self) -> bytes:
        self.processes[-1].send(Kind.QUESTION)
        self.run_briefly()
        status, self.status = self.status, b""
        return status

    def run_briefly(self) -> None:
        self.processes[-1].send(Kind.TUPLE, bytes([PULSE, self.is_active]))
        deadline = time.monotonic() + 0.02
        while time.monotonic() < deadline:
            for task_process in self.processes:
                if task_process.unsent:
                    task_process.flush()
            for key, _ in self.selector.select(0.001):
                for frame in key.data.frames():
                    self.obey(key.data, frame)
            if self.kills and self.carried >= self.kills[0]["after"]:
                self.carried = 0
                for component in self.kills.pop(0)["ids"]:
                    self.restart(self.processes[self.ids.index(component)])

    def obey(self, sender: TaskProcess, frame: Frame) -> None:
        if frame.kind == Kind.EMIT:
            self.carry(sender, frame)
        elif frame.kind == Kind.DELIVERY:
            self.delivery = sender, frame.body
        elif frame.kind == Kind.STATUS:
            self.status = frame.body
        elif frame.kind in (Kind.PULL, Kind.PUSH):
            sender.send(Kind.MIRRORED, self.mirror(frame.kind, Path(frame.body.decode())).encode())
        elif frame.kind == Kind.FAILURE:
            if not FAULTS.pop("activates", False):
                raise RefusalError(frame.body.decode())
            sender.send(Kind.ACTIVATED)

    def carry(self, sender: TaskProcess, frame: Frame) -> None:
        stream = self.streams[frame.stream]
        assert (self.ids[sender.task], stream, self.ids[frame.task]) in self.routes
        self.letters[frame.stream] += 1
        if self.kills and self.pushes >= self.kills[0].get("pushes", 0):
            self.carried += (
                stream == self.kills[0]["stream"] if "stream" in self.kills[0] else frame.stream > 0
            )
        for _ in range(0 if self.happens("drop") else 1 + self.happens("repeat")):
            self.processes[frame.task].send(Kind.TUPLE, frame.body)

    def happens(self, fault: str) -> bool:
        return bool(self.random.random() < FAULTS.get(fault, 0))

    def mirror(self, kind: Kind, folder: Path) -> str:
        blobs = self.folder / "blobs"
        self.pushes += kind == Kind.PUSH
        if kind == Kind.PUSH and self.pushes in FAULTS.get("refused_pushes", []):
            return "the disk is full"
        source, target = (folder, blobs) if kind == Kind.PUSH else (blobs, folder)
        for file in target.iterdir():
            file.unlink()
        shutil.copytree(source, target, dirs_exist_ok=True)
        return ""

    def restart(self, task_process: TaskProcess) -> None:
        assert task_process.process.stdout
        self.selector.unregister(task_process.process.stdout)
        task_process.process.kill()
        task_process.process.wait()
        self.processes[task_process.task] = self.start(task_process.task)

    def stop(self) -> None:
        for task_process in self.processes:
            assert task_process.process.stdin and task_process.process.stdout
            task_process.process.stdin.close()
            task_process.process.stdout.close()
        # A sanitizer's finding in a task's process must fail the test.
        status = max((task_process.process.wait() for task_process in self.processes), default=0)
        self.processes = []
        if "REPORT" in os.environ:
            report = {"tuples": dict(zip(self.streams, self.letters, strict=True)), "spared": self.kills}
            Path(os.environ["REPORT"]).write_text(json.dumps(report))
        if status != 0:
            raise RefusalError(f"a task's process has ended with status {status}")


class Client:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.cluster: Cluster | None = None

    def serve(self, verb: str, *arguments: str) -> bytes:
        if verb == "pack":
            content = Path(arguments[1])
            with zipfile.ZipFile(arguments[2], "w") as packed:
                packed.write(content / "storm-run-topology.json", "storm-run-topology.json")
        elif verb == "inspect":
            running = {"status": "ACTIVE", "folder": ""} if self.cluster else {}
            return json.dumps({"name": arguments[0], **running}).encode()
        elif verb == "submit":
            self.cluster = Cluster(Path(arguments[0]).with_name("content"), self.folder)
            return b"mock-1"
        elif self.cluster and verb in ("next", "ask"):
            return self.cluster.next_delivery() if verb == "next" else self.cluster.ask()
        elif self.cluster and verb == "deactivate":
            self.cluster.is_active = False
        elif self.cluster and verb in ("remove", "forget"):
            self.cluster.stop()
        return b""

    def answer_requests(self) -> None:
        while header := sys.stdin.buffer.read(HEADER.size):
            words = sys.stdin.buffer.read(HEADER.unpack(header)[0]).decode().split("\0")
            try:
                reply = Frame(Kind.REPLY, self.serve(*words))
            except RefusalError as refusal:
                reply = Frame(Kind.FAILURE, str(refusal).encode())
            sys.stdout.buffer.write(reply.encoded())
            sys.stdout.buffer.flush()
        self.serve("remove")


def install(program: Path, folder: Path) -> None:
    """Copies the program to a folder, which as its JAVA_HOME makes it submit to this mock."""
    shutil.copy(program, folder / "storm-run")
    for part in "adapter", "bin":
        (folder / part).mkdir()
    (folder / "adapter/storm-run-adapter.jar").touch()
    java = folder / "bin/java"
    java.write_text(f'#!/bin/sh\nexec "{sys.executable}" -B "{Path(__file__).resolve()}" "$@"\n')
    java.chmod(0o755)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        Client(Path(scratch)).answer_requests()
