"""Watches one long run with windows and checkpoints. Nothing that it holds or spends may grow."""

import contextlib
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from measure import STATE, Bench
from model import BenchError, Storm

MINUTES = 20
RATE = 2000
# As in topologies/endless.yaml.
LENGTH_MS, SLIDE_MS = 30_000, 10_000
SAMPLE_SECONDS = 2
MOST_GROWTH = 1.1
# Processor time varies with what else the machine does.
MOST_CPU_GROWTH = 1.5


@dataclass(frozen=True)
class Sample:
    cpu_seconds: float
    levels: dict[str, float]


def size_of(folder: Path) -> int:
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with contextlib.suppress(FileNotFoundError):
                size += Path(parent, name).stat().st_size
    return size


def take_sample(pid: int, state: Path) -> Sample:
    # The numbers are those of the fields in proc(5), of which the command's name is the second.
    stat = dict(enumerate(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split(), start=3))
    levels: dict[str, float] = {
        "resident MiB": int(stat[24]) * os.sysconf("SC_PAGE_SIZE") / 2**20,
        "state KiB": size_of(state) / 1024,
        "open files": len(os.listdir(f"/proc/{pid}/fd")),
        "threads": int(stat[20]),
    }
    return Sample((int(stat[14]) + int(stat[15])) / os.sysconf("SC_CLK_TCK"), levels)


def watch(bench: Bench, seconds: int) -> list[Sample]:
    load = f"--set 'load.options.phases=[{{rate: {RATE}, for: {seconds}s}}]'"
    command = bench.command(Storm("endless", f"{load} --state {STATE}"))
    shutil.rmtree(bench.folder / STATE, ignore_errors=True)
    samples = []
    with (
        bench.output_path.open("wb") as out,
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=out, cwd=bench.folder) as child,
    ):
        while child.returncode is None:
            samples.append(take_sample(child.pid, bench.folder / STATE))
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(SAMPLE_SECONDS)
            if len(samples) * SAMPLE_SECONDS > 1.01 * seconds + 10:
                child.kill()
                raise BenchError(f"it did not keep up with {RATE} tuples a second")
    if child.returncode != 0:
        raise BenchError(f"exit status {child.returncode}")
    return samples


def expected_rows(seconds: int) -> list[str]:
    rows = []
    for end in range(SLIDE_MS, 1000 * seconds + LENGTH_MS, SLIDE_MS):
        start = end - LENGTH_MS
        filled_ms = min(end, 1000 * seconds) - max(start, 0)
        rows.append(f"{start}\t{end}\t{filled_ms * RATE // 1000}")
    return rows


def cpu_percent(samples: list[Sample]) -> float:
    return 100 * (samples[-1].cpu_seconds - samples[0].cpu_seconds) / (SAMPLE_SECONDS * (len(samples) - 1))


def is_flat(name: str, early: float, late: float, most: float) -> bool:
    met = late <= most * early
    print(f"  {name:<14} {early:9.1f}, then {late:9.1f}   at most {most:g}x: {'met' if met else 'MISSED'}")
    return met


def study(bench: Bench, seconds: int = 60 * MINUTES) -> bool:
    samples = watch(bench, seconds)
    rows = bench.output_path.read_text().splitlines()
    if rows != expected_rows(seconds):
        raise BenchError(f"wrong totals: {sorted(set(rows) ^ set(expected_rows(seconds)))[:5]}")
    print(f"  all {len(rows)} windows have the right total")
    return is_steady(samples)


def is_steady(samples: list[Sample]) -> bool:
    """Compares the last quarter of a run with the second, by which its windows have filled."""
    quarter = len(samples) // 4
    early, late = samples[quarter : 2 * quarter], samples[-quarter:]
    met = [is_flat("% of a core", cpu_percent(early), cpu_percent(late), MOST_CPU_GROWTH)]
    for name in samples[0].levels:
        before, after = (median(sample.levels[name] for sample in part) for part in (early, late))
        met.append(is_flat(name, before, after, MOST_GROWTH))
    return all(met)
