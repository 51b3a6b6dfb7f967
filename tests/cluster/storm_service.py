"""Apache Storm on loopback: an install made of Maven's jars, ZooKeeper, Nimbus and two supervisors."""

import json
import shutil
import socket
import struct
from collections.abc import Mapping
from pathlib import Path

import daemons
from daemons import FOLDER, HOST, LOGS, PORT_OFFSET, SERVERS, ClusterError, Daemon

HOME = FOLDER / "storm"
DATA = FOLDER / "storm-data"
WORKER_LOGS = LOGS / "workers-artifacts"
LOOPBACK_ONLY = HOME / "loopback_only.so"

ZOOKEEPER_PORT = 2181 + PORT_OFFSET
NIMBUS_PORT = 6627 + PORT_OFFSET
SUPERVISOR_COUNT = 2
SLOTS_EACH = 3

CONFIG: Mapping[str, object] = {
    "storm.local.hostname": HOST,
    "storm.zookeeper.servers": [HOST],
    "storm.zookeeper.port": ZOOKEEPER_PORT,
    "nimbus.seeds": [HOST],
    "nimbus.thrift.port": NIMBUS_PORT,
    "dev.zookeeper.path": str(DATA / "zookeeper"),
    "storm.local.dir": str(DATA / "nimbus"),
    "storm.log.dir": str(LOGS),
    "worker.childopts": " ".join(["-Xmx%HEAP-MEM%m", *daemons.LOOPBACK_OPTIONS]),
    # A topology whose speed matters replaces these with its own topology.worker.gc.childopts.
    "worker.gc.childopts": " ".join(daemons.FRUGAL_OPTIONS),
    # Changes are noticed within a second or two...
    "nimbus.monitor.freq.secs": 1,
    "supervisor.monitor.frequency.secs": 1,
    "supervisor.heartbeat.frequency.secs": 2,
    "supervisor.worker.shutdown.sleep.secs": 1,
    "task.refresh.poll.secs": 1,
    "executor.metrics.frequency.secs": 5,
    # ...but a process that a busy machine starves is not taken for dead, nor a killed worker's host for bad.
    "storm.zookeeper.session.timeout": 40_000,
    "storm.zookeeper.connection.timeout": 40_000,
    "nimbus.task.timeout.secs": 90,
    "supervisor.worker.timeout.secs": 90,
    "supervisor.thrift.socket.timeout.ms": 30_000,
    "blacklist.scheduler.assume.supervisor.bad.based.on.bad.slot": False,
    # Little is spent while nothing happens.
    "topology.spout.wait.progressive.level3.sleep.millis": 5,
    "topology.bolt.wait.progressive.level2.count": 10,
    "topology.bolt.wait.progressive.level3.sleep.millis": 5,
    "topology.backpressure.wait.progressive.level2.count": 10,
    "topology.worker.logwriter.childopts": " ".join(["-Xmx64m", *daemons.FRUGAL_OPTIONS]),
    "nimbus.thrift.threads": 8,
    "nimbus.assignments.service.threads": 2,
    "supervisor.thrift.threads": 4,
    "storm.metricstore.class": "org.apache.storm.metricstore.NoOpMetricStore",
    "storm.daemon.metrics.reporter.plugins": [],
    "worker.metrics": {},
}


def java(*arguments: str, jar: Path | None = None) -> list[str]:
    """The command of a JVM with Storm's libraries and this cluster's configuration, as `storm` makes it."""
    class_path = [HOME / "lib/*", HOME / "conf", *([jar] if jar else [])]
    properties = [f"-Dstorm.home={HOME}", f"-Dstorm.log.dir={LOGS}", *([f"-Dstorm.jar={jar}"] if jar else [])]
    return daemons.java(class_path, *properties, *arguments)


def ask(port: int, request: bytes, size: int = -1) -> bytes:
    """The first bytes of a daemon's reply, or none if it does not listen yet."""
    try:
        with socket.create_connection((HOST, port), timeout=10) as connection:
            connection.sendall(request)
            with connection.makefile("rb") as reply:
                return reply.read(size)
    except OSError:
        return b""


def zookeeper_sessions() -> bytes:
    """ZooKeeper's list of sessions, with the nodes that live as long as each."""
    return ask(ZOOKEEPER_PORT, b"dump")


def nimbus_leads() -> bool:
    """Calls getLeader() in framed binary Thrift. A result is field 0 of the reply, and an error another."""

    def header(kind: int) -> bytes:
        return struct.pack(">HHi9si", 0x8001, kind, 9, b"getLeader", 0)

    call, success = header(1) + b"\0", header(2) + struct.pack(">bh", 12, 0)
    return ask(NIMBUS_PORT, struct.pack(">i", len(call)) + call, 4 + len(success))[4:] == success


def daemon_command(main_class: str, *options: str) -> list[str]:
    return java("-Dlog.level=info", *options, f"org.apache.storm.{main_class}")


def supervisor_port(index: int) -> int:
    return NIMBUS_PORT + 1 + index


def slots(index: int) -> list[int]:
    return [6700 + PORT_OFFSET + index * SLOTS_EACH + slot for slot in range(SLOTS_EACH)]


PRELOAD = {"LD_PRELOAD": str(LOOPBACK_ONLY)}
ZOOKEEPER = Daemon(
    "zookeeper",
    daemon_command(
        "command.DevZookeeper", "-Dzookeeper.4lw.commands.whitelist=dump", "-Dzookeeper.forceSync=no"
    ),
    [ZOOKEEPER_PORT],
    lambda: b"Sessions" in zookeeper_sessions(),
    PRELOAD,
)
NIMBUS = Daemon("nimbus", daemon_command("daemon.nimbus.Nimbus"), [NIMBUS_PORT], nimbus_leads, PRELOAD)


def supervisor(index: int) -> Daemon:
    def answers() -> bool:
        registered = zookeeper_sessions().count(b"/storm/supervisors/")
        return registered == SUPERVISOR_COUNT and not daemons.is_free(supervisor_port(index))

    name = f"supervisor-{index + 1}"
    command = daemon_command("daemon.supervisor.Supervisor", f"-Dstorm.conf.file={name}.yaml")
    return Daemon(name, command, [supervisor_port(index), *slots(index)], answers, PRELOAD)


SUPERVISORS = [supervisor(index) for index in range(SUPERVISOR_COUNT)]
STAGES = [[ZOOKEEPER], [NIMBUS], SUPERVISORS]
VARIABLES = {"STORM_HOME": str(HOME), "STORM_NIMBUS": f"{HOST}:{NIMBUS_PORT}"}


def write_config(name: str, config: Mapping[str, object]) -> None:
    lines = (f"{key}: {json.dumps(value)}\n" for key, value in config.items())
    (HOME / "conf" / f"{name}.yaml").write_text("".join(lines))


def install() -> None:
    """Makes the install, with no topology of an earlier run."""
    if any(character in str(FOLDER) for character in " :"):
        raise ClusterError(f"{FOLDER} has a space or a colon in it; set STORM_CLUSTER_DIR to another folder")
    daemons.fetch_jars("storm", HOME / "lib")
    daemons.fetch_jars("storm-worker", HOME / "lib-worker")
    for folder in DATA, WORKER_LOGS, HOME / "conf", HOME / "log4j2":
        daemons.make_empty(folder)
    shutil.copy(SERVERS / "worker-log.xml", HOME / "log4j2/worker.xml")
    source = SERVERS / "loopback_only.cpp"
    daemons.run(["g++", "-O2", "-shared", "-fPIC", "-o", LOOPBACK_ONLY, source], f"compile {source}")

    write_config("storm", CONFIG)
    for index, daemon in enumerate(SUPERVISORS):
        own = {
            "storm.local.dir": str(DATA / daemon.name),
            "supervisor.thrift.port": supervisor_port(index),
            "supervisor.slots.ports": slots(index),
        }
        write_config(daemon.name, {**CONFIG, **own})
