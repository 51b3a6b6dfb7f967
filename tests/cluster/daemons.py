"""Starts, finds and stops the Java processes of the test cluster."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SERVERS = ROOT / "tests/cluster/servers"
FOLDER = Path(os.environ.get("STORM_CLUSTER_DIR") or ROOT / "build/cluster").resolve()
LOGS = FOLDER / "logs"
HOST = "127.0.0.1"
PORT_OFFSET = int(os.environ.get("STORM_CLUSTER_PORT_OFFSET") or 0)

# Every process inherits this variable from its daemon. Unlike a file of process ids it cannot go stale,
# and it finds the workers and their children after their supervisor has died.
MARK = "STORM_CLUSTER_DAEMON"
START_SECONDS = 180

LOOPBACK_OPTIONS = ["-Djava.net.preferIPv4Stack=true", f"-Djdk.net.hosts.file={FOLDER}/hosts"]
FRUGAL_OPTIONS = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xms32m"]


class ClusterError(Exception):
    """A failure whose message is all that the user needs."""


def java(class_path: Iterable[Path], *arguments: str, heap_mb: int = 256) -> list[str]:
    """The command of a JVM that starts quickly and stays small."""
    return [
        "java",
        *LOOPBACK_OPTIONS,
        *FRUGAL_OPTIONS,
        f"-Xmx{heap_mb}m",
        f"-Dlog4j.configurationFile={SERVERS}/daemon-log.xml",
        "-cp",
        ":".join(map(str, class_path)),
        *arguments,
    ]


def run(command: Sequence[str | Path], what: str, seconds: float = 600) -> str:
    """Runs a command to its end and returns its stdout."""
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=seconds)
    if done.returncode != 0:
        raise ClusterError(f"could not {what}:\n{done.stdout}{done.stderr}")
    return done.stdout


def make_empty(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)


def fetch_jars(profile: str, folder: Path, pom: Path = SERVERS / "pom.xml") -> None:
    """Fills the folder with the class path of a profile of the POM, unless it is up to date."""
    fetched = folder / "pom.xml"
    if fetched.exists() and fetched.read_bytes() == pom.read_bytes():
        return
    make_empty(folder)
    goal = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"
    options = ["-DincludeScope=runtime", f"-DoutputDirectory={folder}"]
    run(["mvn", "--quiet", "--batch-mode", "-f", pom, "-P", profile, goal, *options], f"fetch {profile}")
    shutil.copy(pom, fetched)


def prepare_folder() -> None:
    LOGS.mkdir(parents=True, exist_ok=True)
    (FOLDER / "hosts").write_text(f"{HOST} localhost {socket.gethostname()}\n")


def read_process(pid: int, part: str) -> list[str]:
    """The `cmdline` or `environ` of a process; empty if it has ended or is another user's."""
    try:
        return os.fsdecode(Path(f"/proc/{pid}/{part}").read_bytes()).split("\0")
    except OSError:
        return []


def send_signal(pid: int, number: signal.Signals) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, number)


def is_free(port: int) -> bool:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, port))
        except OSError:
            return False
    return True


@dataclass(frozen=True)
class Daemon:
    name: str
    command: Sequence[str]
    ports: Sequence[int]
    answers: Callable[[], bool]
    variables: Mapping[str, str] = field(default_factory=dict)

    @property
    def log(self) -> Path:
        return LOGS / f"{self.name}.log"

    def family(self) -> list[int]:
        """The ids of the daemon's process and of all that it has started."""
        mark = f"{MARK}={FOLDER / self.name}"
        pids = (int(name) for name in os.listdir("/proc") if name.isdigit())
        return [pid for pid in pids if mark in read_process(pid, "environ")]

    def is_running(self) -> bool:
        """Whether the daemon itself lives, which alone in its family leads a session."""
        for pid in self.family():
            with contextlib.suppress(ProcessLookupError):
                if os.getsid(pid) == pid:
                    return True
        return False

    def check_ports(self) -> None:
        for port in self.ports:
            if not is_free(port):
                raise ClusterError(
                    f"port {port}, which {self.name} needs, is taken; "
                    "stop what listens there, or set STORM_CLUSTER_PORT_OFFSET=100 to move all ports"
                )

    def launch(self) -> None:
        """Starts the daemon in a session of its own, so that it outlives this process and its terminal."""
        variables = {**os.environ, **self.variables, MARK: str(FOLDER / self.name)}
        with self.log.open("a") as log:
            command = ["setsid", "--fork", *self.command]
            subprocess.run(
                command,
                env=variables,
                cwd=FOLDER,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                check=True,
            )

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while True:
            time.sleep(0.3)
            if not self.family():
                raise self.failure("ended as it started")
            if self.answers():
                return
            if time.monotonic() > deadline:
                raise self.failure(f"did not answer within {START_SECONDS} s")

    def failure(self, what: str) -> ClusterError:
        last_lines = self.log.read_text(errors="replace").splitlines()[-15:]
        return ClusterError("\n  ".join([f"{self.name} {what}; the end of {self.log}:", *last_lines]))

    def stop(self, number: signal.Signals = signal.SIGKILL) -> None:
        """Signals the whole family and waits until it is gone and its ports are free."""
        was_running = bool(self.family())
        deadline = time.monotonic() + 60
        while (pids := self.family()) or (was_running and not all(map(is_free, self.ports))):
            if time.monotonic() > deadline:
                raise self.failure("did not stop")
            for pid in pids:
                send_signal(pid, number)
            time.sleep(0.1)
