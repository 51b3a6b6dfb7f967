"""Starts and stops a real Storm cluster and a real Kafka broker on 127.0.0.1, and runs tests against them."""

import argparse
import contextlib
import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import daemons
import kafka_service
import storm_service
from daemons import ClusterError, Daemon


@dataclass(frozen=True)
class Service:
    name: str
    install: Callable[[], None]
    # The daemons of a stage start together, once the stage before answers.
    stages: Sequence[Sequence[Daemon]]

    @property
    def members(self) -> list[Daemon]:
        return [daemon for stage in self.stages for daemon in stage]

    def is_running(self) -> bool:
        return all(daemon.is_running() for daemon in self.members)

    def start(self) -> None:
        say(f"starting {self.name}")
        self.stop()
        for daemon in self.members:
            daemon.check_ports()
        daemons.prepare_folder()
        self.install()
        for stage in self.stages:
            for daemon in stage:
                daemon.log.unlink(missing_ok=True)
                daemon.launch()
            for daemon in stage:
                daemon.wait_until_ready()

    def stop(self) -> None:
        for daemon in reversed(self.members):
            daemon.stop()


SERVICES = {
    "storm": Service("Storm", storm_service.install, storm_service.STAGES),
    "kafka": Service("Kafka", kafka_service.install, kafka_service.STAGES),
}
VARIABLES: Mapping[str, str] = {
    "STORM_CLUSTER_DIR": str(daemons.FOLDER),
    "STORM_CLUSTER_PORT_OFFSET": str(daemons.PORT_OFFSET),
    **storm_service.VARIABLES,
    **kafka_service.VARIABLES,
}


def say(message: str) -> None:
    print(f"cluster: {message}", file=sys.stderr)


@contextlib.contextmanager
def running(names: Iterable[str], keep: bool = False) -> Iterator[None]:
    """Starts those services that do not run, and stops them again unless all started and `keep` is set."""
    with contextlib.ExitStack() as started:
        for name in names:
            service = SERVICES[name]
            if not service.is_running():
                started.callback(service.stop)
                service.start()
        if keep:
            started.pop_all()
        yield


def run_tests(pattern: str | None) -> int:
    """Runs tests/cluster/*_test.py, or those tests whose full name contains the pattern."""
    discover = ["discover", "-v", "-s", str(Path(__file__).parent), "-p", "*_test.py"]
    command = [sys.executable, "-B", "-m", "unittest", *discover, *(["-k", pattern] if pattern else [])]
    with running(SERVICES):
        return subprocess.run(command, env={**os.environ, **VARIABLES}).returncode


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev cluster", description=__doc__)
    parser.set_defaults(command="start", service=None)
    commands = parser.add_subparsers(dest="command")
    for name, summary in ("start", "start both services, or one"), ("stop", "stop both services, or one"):
        commands.add_parser(name, help=summary).add_argument("service", nargs="?", choices=SERVICES)
    commands.add_parser("env", help='print the addresses and the login, for eval "$(./dev cluster env)"')
    commands.add_parser("test", help="what ./dev test-cluster runs").add_argument("pattern", nargs="?")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    names = [arguments.service] if arguments.service else list(SERVICES)
    match arguments.command:
        case "stop":
            for name in names:
                SERVICES[name].stop()
        case "env":
            for variable, value in VARIABLES.items():
                print(f"export {variable}={shlex.quote(value)}")
        case "test":
            return run_tests(arguments.pattern)
        case _:
            with running(names, keep=True):
                say(f"ready; the logs are in {daemons.LOGS}, and `./dev cluster env` prints the addresses")
    return 0


if __name__ == "__main__":
    for ending in signal.SIGTERM, signal.SIGHUP:
        signal.signal(ending, signal.default_int_handler)
    try:
        sys.exit(main())
    except ClusterError as error:
        sys.exit(f"cluster: {error}")
    except KeyboardInterrupt:
        sys.exit("cluster: interrupted")
