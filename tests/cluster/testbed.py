"""What tests can do to the running test cluster. `./dev cluster env` gives the variables that locate it.

As a program, it makes the topics that it is given.
"""

import os
import re
import signal
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import daemons
import kafka_requests
import kafka_service
import storm_service

STORM_RUN = os.environ.get("STORM_RUN", str(daemons.ROOT / "build/storm-run"))
NIMBUS = storm_service.VARIABLES["STORM_NIMBUS"]
BROKERS = kafka_service.BROKERS
SECURE_BROKERS = kafka_service.SECURE_BROKERS
LOGIN = kafka_service.LOGIN

Result = TypeVar("Result")


def unique(prefix: str) -> str:
    """A name for a topic, group or topology that no other test and no earlier run has used."""
    return f"{prefix}-{uuid.uuid4().hex[:8]}"


def isolated_environment(home: Path) -> dict[str, str]:
    """One in which no storm.yaml of the user's can lead storm-run to another cluster."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("STORM_")}
    return {**kept, "HOME": str(home)}


def wait_for(what: str, poll: Callable[[], Result], seconds: float = 120) -> Result:
    """Polls until the result is true, and returns it."""
    deadline = time.monotonic() + seconds
    while not (result := poll()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}; the logs are in {daemons.LOGS}")
        time.sleep(0.2)
    return result


def kcat(*arguments: str, stdin: str = "") -> str:
    """Runs kcat against the plain listener and returns its stdout."""
    command = ["kcat", "-b", BROKERS, *arguments]
    return subprocess.run(
        command, input=stdin, stdout=subprocess.PIPE, text=True, check=True, timeout=120
    ).stdout


def wait_for_leaders(topic: str, partitions: int) -> None:
    wait_for(f"the topic {topic}", lambda: kcat("-L", "-t", topic).count("leader 1,") == partitions)


def create_topic(topic: str, partitions: int = 1, config: Mapping[str, str] | None = None) -> None:
    kafka_requests.create_topic(topic, partitions, config or {})
    wait_for_leaders(topic, partitions)


def grow_topic(topic: str, partitions: int) -> None:
    kafka_requests.grow_topic(topic, partitions)
    wait_for_leaders(topic, partitions)


def produce(topic: str, messages: Iterable[str], partition: int = -1) -> None:
    """Writes messages of one line each; by default to any partitions."""
    kcat("-P", "-t", topic, "-p", str(partition), stdin="".join(f"{message}\n" for message in messages))


def consume(topic: str) -> list[str]:
    """All that the topic holds now."""
    return kcat("-C", "-t", topic, "-e", "-q").splitlines()


def stop_broker() -> None:
    """Shuts the broker down in good order. It keeps its topics."""
    kafka_service.BROKER.stop(signal.SIGTERM)


def start_broker() -> None:
    kafka_service.BROKER.launch()
    kafka_service.BROKER.wait_until_ready()
    wait_for("leaders of all partitions", lambda: "leader -1" not in kcat("-L"))


def storm(command: str, *arguments: str) -> str:
    """Runs one of Storm's commands, as in storm("rebalance", name, "-w", "0", "-n", "1"); returns stdout."""
    main_class = {"list": "ListTopologies", "kill": "KillTopology"}.get(command, command.capitalize())
    java = storm_service.java(f"org.apache.storm.command.{main_class}", *arguments)
    return daemons.run(java, f"run storm {command}", seconds=120)


def build_jar(source: Path, folder: Path) -> Path:
    """Compiles one Java file against Storm's client, and packs it in the folder."""
    classes, jar = folder / "classes", folder / f"{source.stem}.jar"
    libraries = storm_service.HOME / "lib-worker/*"
    daemons.run(["javac", "-proc:none", "-cp", libraries, "-d", classes, source], f"compile {source.name}")
    daemons.run(["jar", "--create", "--file", jar, "-C", classes, "."], f"pack {jar.name}")
    return jar


def storm_jar(jar: Path, main_class: str, *arguments: str) -> str:
    """Does what `storm jar` does, and returns stdout."""
    return daemons.run(storm_service.java(main_class, *arguments, jar=jar), f"run {main_class}")


def topologies() -> dict[str, str]:
    """The status of each topology by name, such as ACTIVE or KILLED."""
    return dict(re.findall(r"^(\S+)\s+([A-Z]+)\s+\d", storm("list"), re.MULTILINE))


def kill_topology(name: str) -> None:
    """Removes the topology if it exists, and returns once its workers have ended."""
    if name in topologies():
        storm("kill", name, "--wait", "0")
    wait_for(f"the workers of {name} to end", lambda: not workers(name))


@dataclass(frozen=True)
class Worker:
    pid: int
    port: int

    def kill(self) -> None:
        """Ends the JVM with SIGKILL. Its supervisor starts another."""
        daemons.send_signal(self.pid, signal.SIGKILL)


def workers(topology: str) -> list[Worker]:
    """The worker JVMs that run the topology of this name now, in order of port."""
    found = []
    for pid in (pid for supervisor in storm_service.SUPERVISORS for pid in supervisor.family()):
        command = daemons.read_process(pid, "cmdline")
        # Each worker is the child of a LogWriter, whose command line ends with the worker's.
        if "org.apache.storm.daemon.worker.Worker" not in command or "org.apache.storm.LogWriter" in command:
            continue
        properties = dict(word[2:].partition("=")[::2] for word in command if word.startswith("-D"))
        if re.fullmatch(rf"{re.escape(topology)}-\d+-\d+", properties["storm.id"]):
            found.append(Worker(pid, int(properties["worker.port"])))
    return sorted(found, key=lambda worker: worker.port)


def task_processes(topology: str) -> list[int]:
    """The ids of the storm-run processes that do the work of its tasks."""
    pids = (pid for supervisor in storm_service.SUPERVISORS for pid in supervisor.family())
    commands = {pid: daemons.read_process(pid, "cmdline") for pid in pids}
    return sorted(
        pid for pid, command in commands.items() if "storm-task" in command and f"/{topology}-" in command[-2]
    )


def restart_nimbus(meanwhile: Callable[[], object]) -> None:
    # A killed one would pass for the leader until its session has timed out.
    storm_service.NIMBUS.stop(signal.SIGTERM)
    try:
        meanwhile()
    finally:
        storm_service.NIMBUS.launch()
        storm_service.NIMBUS.wait_until_ready()


if __name__ == "__main__":
    for new_topic in sys.argv[1:]:
        if f'topic "{new_topic}" ' not in kcat("-L"):
            create_topic(new_topic)
