"""Stands in for Java and Storm under `storm-run submit --wait`: it starts the processes, carries their tuples
and tracks their trees, with the faults that the variable FAULTS asks for.

FAULTS is JSON: `seed`; `drop` and `repeat`, each a share by kind of payload; and `kill`, the ids of
components whose first tasks die together, once one of them has sent or been sent `after` tuples of rows.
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
import time
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

Kind = enum.IntEnum(
    "Kind", "START TUPLE ACKED FAILED STORED EMIT ACK FAIL RESTED DELIVERY LOG FAILURE", start=0
)
PAYLOAD_KINDS = ["rows", "marker", "repeat", "credit", "probe"]
HEADER = struct.Struct(">IB")
FAULTS = json.loads(os.environ.get("FAULTS", "{}"))


def counts(*numbers: int) -> bytes:
    out = bytearray()
    for number in numbers:
        while number >= 0x80:
            out.append(number & 0x7F | 0x80)
            number >>= 7
        out.append(number)
    return bytes(out)


class Body:
    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def count(self) -> int:
        number = shift = 0
        while True:
            byte = self.data[self.at]
            self.at += 1
            number |= (byte & 0x7F) << shift
            shift += 7
            if byte < 0x80:
                return number

    def text(self) -> bytes:
        size = self.count()
        self.at += size
        return self.data[self.at - size : self.at]


@dataclass(eq=False)
class Root:
    spout: "TaskProcess"
    message: int
    open_tuples: int = 0
    ended: bool = False

    def end(self, kind: Kind) -> None:
        if not self.ended:
            self.ended = True
            self.spout.send(kind, counts(self.message))


@dataclass(eq=False)
class TaskProcess:
    task: int
    component: str
    process: "subprocess.Popen[bytes]"
    held: dict[int, set[Root]] = field(default_factory=dict)
    taken: int = 0
    batches: int = 0
    unsent: bytearray = field(default_factory=bytearray)
    unread: bytearray = field(default_factory=bytearray)

    def send(self, kind: Kind, body: bytes) -> None:
        self.unsent += HEADER.pack(len(body), kind) + body

    def flush(self) -> None:
        assert self.process.stdin
        try:
            del self.unsent[: os.write(self.process.stdin.fileno(), self.unsent)]
        except (BlockingIOError, BrokenPipeError):
            return

    def frames(self) -> Iterator[tuple[Kind, bytes]]:
        assert self.process.stdout
        more = os.read(self.process.stdout.fileno(), 1 << 20)
        if not more:
            yield Kind.FAILURE, b"a task's process has ended"
        self.unread += more
        while len(self.unread) >= HEADER.size:
            size, kind = HEADER.unpack_from(self.unread)
            if len(self.unread) < HEADER.size + size:
                return
            body = bytes(self.unread[HEADER.size : HEADER.size + size])
            del self.unread[: HEADER.size + size]
            yield Kind(kind), body


class Cluster:
    def __init__(self, content: Path) -> None:
        description = json.loads((content / "storm-run-topology.json").read_text())
        self.resources = content / "resources"
        self.workers = description["config"]["topology.workers"]
        self.links = {(link["from"], link["stream"], link["to"]) for link in description["streams"]}
        self.ids = [each["id"] for each in description["components"] for _ in range(each["tasks"])]
        self.random = random.Random(FAULTS.get("seed", 0))
        self.victims = {self.ids.index(component) for component in FAULTS.get("kill", [])}
        self.submitted = int(time.time() * 1000)
        self.selector = selectors.DefaultSelector()
        self.selector.register(sys.stdin, selectors.EVENT_READ)
        self.processes = [self.start(task, False) for task in range(len(self.ids))]

    def start(self, task: int, restarted: bool) -> TaskProcess:
        command = [self.resources / "storm-run", Path("storm-task"), self.resources / "job"]
        process = subprocess.Popen(command, cwd="/", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin and process.stdout
        os.set_blocking(process.stdin.fileno(), False)
        task_process = TaskProcess(task, self.ids[task], process)
        worker = task % self.workers
        neighbours = range(worker, len(self.ids), self.workers)
        task_process.send(Kind.START, counts(task, restarted, True, self.submitted, 1, worker, *neighbours))
        self.selector.register(process.stdout, selectors.EVENT_READ, task_process)
        return task_process

    def run(self) -> None:
        while True:
            for task_process in self.processes:
                if task_process.unsent:
                    task_process.flush()
            for key, _ in self.selector.select(
                0.001 if any(task_process.unsent for task_process in self.processes) else None
            ):
                if key.data is None:
                    return
                for kind, body in key.data.frames():
                    if not self.obey(key.data, kind, body):
                        return
            if any(self.processes[task].batches >= FAULTS["after"] for task in self.victims):
                while self.victims:
                    self.restart(self.processes[self.victims.pop()])

    def obey(self, task_process: TaskProcess, kind: Kind, data: bytes) -> bool:
        body = Body(data)
        if kind == Kind.EMIT:
            receiver, stream, message = self.processes[body.count()], body.text().decode(), body.count()
            assert (task_process.component, stream, receiver.component) in self.links
            roots = {root for _ in range(body.count()) for root in task_process.held[body.count()]}
            self.carry(
                task_process, receiver, {Root(task_process, message)} if message else roots, body.text()
            )
        elif kind in (Kind.ACK, Kind.FAIL):
            settle(task_process.held.pop(body.count()), kind == Kind.FAIL)
        elif kind in (Kind.DELIVERY, Kind.FAILURE):
            sys.stdout.buffer.write(HEADER.pack(len(data), kind) + data)
            sys.stdout.buffer.flush()
            task_process.send(Kind.STORED, b"")
        return kind != Kind.FAILURE

    def carry(self, sender: TaskProcess, receiver: TaskProcess, roots: set[Root], payload: bytes) -> None:
        kind = PAYLOAD_KINDS[payload[0]]
        for task_process in sender, receiver:
            task_process.batches += kind == "rows"
        for root in roots:
            root.open_tuples += 1
        if self.happens("drop", kind):
            settle(roots, failed=True)
            return
        for ties in [roots, set()] if self.happens("repeat", kind) else [roots]:
            receiver.taken += 1
            receiver.held[receiver.taken] = ties
            receiver.send(Kind.TUPLE, counts(receiver.taken, len(payload)) + payload)

    def happens(self, fault: str, kind: str) -> bool:
        return bool(self.random.random() < FAULTS.get(fault, {}).get(kind, 0))

    def restart(self, task_process: TaskProcess) -> None:
        assert task_process.process.stdout
        self.selector.unregister(task_process.process.stdout)
        task_process.process.kill()
        for roots in task_process.held.values():
            settle(roots, failed=True)
        self.processes[task_process.task] = self.start(task_process.task, True)

    def stop(self) -> None:
        for task_process in self.processes:
            assert task_process.process.stdin and task_process.process.stdout
            task_process.process.stdin.close()
            task_process.process.stdout.close()
        # A sanitizer's finding in a task's process must fail the test.
        sys.exit(max(task_process.process.wait() for task_process in self.processes))


def settle(roots: Iterable[Root], failed: bool) -> None:
    for root in roots:
        root.open_tuples -= 1
        if failed or root.open_tuples == 0:
            root.end(Kind.FAILED if failed else Kind.ACKED)


def install(program: Path, folder: Path) -> None:
    """Copies the program to a folder, which as its JAVA_HOME makes it submit to this mock."""
    shutil.copy(program, folder / "storm-run")
    for part in "adapter", "bin":
        (folder / part).mkdir()
    (folder / "adapter/storm-run-adapter.jar").touch()
    java = folder / "bin/java"
    java.write_text(f'#!/bin/sh\nexec "{sys.executable}" -B "{Path(__file__).resolve()}" "$@"\n')
    java.chmod(0o755)


def main(arguments: list[str]) -> None:
    if "stormrun.Pack" in arguments:
        content, jar = arguments[-2:]
        with zipfile.ZipFile(jar, "w") as packed:
            packed.comment = content.encode()
            packed.write(Path(content) / "storm-run-topology.json", "storm-run-topology.json")
        return
    jar = next(word for word in arguments if word.startswith("-Dstorm.jar=")).partition("=")[2]
    with zipfile.ZipFile(jar) as packed:
        cluster = Cluster(Path(packed.comment.decode()))
    cluster.run()
    cluster.stop()


if __name__ == "__main__":
    main(sys.argv)
