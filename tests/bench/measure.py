"""Runs one program once, and tells what it cost and what it printed."""

import hashlib
import os
import shlex
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from string import Template

from inputs import input_path
from model import BenchError, DuckDb, Kcat, Local, Storm

THREADS = 2
# The folder for --state, which every run finds empty.
STATE = "state"


@dataclass(frozen=True)
class Cost:
    seconds: float
    # Not known of a cluster's workers.
    peak_mib: float | None


@dataclass(frozen=True)
class Output:
    rows: int
    digest: bytes
    # The same for the same rows in any order.
    rows_hash: int


def find_duckdb() -> str:
    path = shutil.which(os.environ.get("DUCKDB", "duckdb"))
    if path is None:
        raise BenchError(
            "this job needs DuckDB's command-line program: install it (conda-forge has it as duckdb-cli), "
            "then put duckdb on PATH or set DUCKDB to its path"
        )
    return path


@dataclass(frozen=True)
class Bench:
    storm_run: Path
    folder: Path
    seed: int

    @property
    def output_path(self) -> Path:
        return self.folder / "output"

    def with_inputs(self, text: str) -> str:
        template = Template(text)
        names = template.get_identifiers()
        return template.substitute({name: input_path(name, self.folder, self.seed) for name in names})

    def command(self, program: Local) -> list[str]:
        if isinstance(program, Kcat):
            return ["kcat", *program.arguments]
        if isinstance(program, DuckDb):
            duckdb = find_duckdb()
            limit = f"SET memory_limit = '{program.memory_limit}';" if program.memory_limit else ""
            setup = "".join(f"{self.with_inputs(statement)};" for statement in program.setup)
            script = f"""
                SET threads = {THREADS}; SET preserve_insertion_order = false; {limit} {setup}
                COPY ({self.with_inputs(program.query)}) TO '{self.output_path}'
                (FORMAT csv, DELIMITER '\t', HEADER false, QUOTE '', USE_TMP_FILE false)"""
            return [duckdb, "-init", os.devnull, "-c", script]
        arguments = [self.with_inputs(argument) for argument in shlex.split(program.arguments)]
        topology = program.folder / f"{program.topology}.yaml"
        return [str(self.storm_run), program.command, str(topology), f"--threads={THREADS}", *arguments]

    def cost(self, program: Local) -> Cost:
        piped = self.with_inputs(program.piped) if isinstance(program, Storm) and program.piped else None
        shutil.rmtree(self.folder / STATE, ignore_errors=True)
        return self.run(self.command(program), piped)

    def run(self, command: list[str], piped: str | None = None, **variables: str) -> Cost:
        """Leaves the program's rows in the output file."""
        # GNU time is small. A child of this process would count this process's memory in its peak.
        peak_path = self.folder / "peak"
        command = ["time", "--format=%M", f"--output={peak_path}", *command]
        environment = {**os.environ, **variables}
        with ExitStack() as stack:
            out = stack.enter_context(self.output_path.open("wb"))
            start = time.perf_counter()
            cat = piped and stack.enter_context(subprocess.Popen(["cat", piped], stdout=subprocess.PIPE))
            stdin = cat.stdout if cat else subprocess.DEVNULL
            done = subprocess.run(
                command, stdin=stdin, stdout=out, stderr=subprocess.PIPE, cwd=self.folder, env=environment
            )
            seconds = time.perf_counter() - start
        if done.returncode != 0:
            raise BenchError(f"exit status {done.returncode}\n{done.stderr.decode(errors='replace')}")
        return Cost(seconds, int(peak_path.read_text()) / 1024)

    def last_output(self, hashed: bool) -> Output:
        rows, rows_hash, digest = 0, 0, hashlib.sha1()
        with self.output_path.open("rb") as file:
            while lines := file.readlines(1 << 20):
                rows += len(lines)
                if hashed:
                    rows_hash += sum(map(hash, lines))
                    digest.update(b"".join(lines))
        return Output(rows, digest.digest(), rows_hash)

    def start_to_exit(self, program: Storm) -> float:
        """The median of 20 runs, in seconds."""
        command, times = self.command(program), []
        for _ in range(20):
            start = time.perf_counter()
            done = subprocess.run(command, input=b"a b\nb\nc b a\n", capture_output=True)
            times.append(time.perf_counter() - start)
            if done.stdout != b"b\t3\na\t2\nc\t1\n":
                raise BenchError(f"wrong answer: {done.stdout!r} {done.stderr!r}")
        return statistics.median(times)

    def line_p99(self, program: Storm) -> float:
        """In seconds, over 500 lines. The first line, which waits for the start, is left out."""
        times = []
        with subprocess.Popen(self.command(program), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
            assert child.stdin and child.stdout
            for count in range(1, 502):
                time.sleep(0.002)
                start = time.perf_counter()
                os.write(child.stdin.fileno(), b"word\n")
                answer = child.stdout.readline()
                times.append(time.perf_counter() - start)
                if answer != b"word\t%d\n" % count:
                    raise BenchError(f"wrong answer: {answer!r}")
        return statistics.quantiles(times[1:], n=100)[-1]


@dataclass(frozen=True)
class Study:
    """A job that prints its own figures, and tells whether it reached them."""

    name: str
    title: str
    run: Callable[[Bench], bool]
    slow: bool = False
