"""Holds simulate and advise against real runs of random topologies, and times a large simulation.

The bolts are `work` in its mode `wait`, so the runs need little CPU and go side by side.
"""

import json
import random
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from measure import Bench, Study
from model import SAMPLES, BenchError

Json = dict[str, Any]

WORLD_CUP = SAMPLES / "world-cup.yaml"
WORLD_CUP_SECONDS = 10
TOPOLOGIES = 20
MUST_HOLD = 19
TOLERANCE = 0.1
SIDE_BY_SIDE = 4
# The advised topology is held at the target for this long, and may then take this much longer to end.
HOLD_SECONDS = 4
HOLD_SLACK = 0.05


@dataclass(frozen=True)
class Timing:
    """`drain_s` runs from the start of the burst until the last tuple is done."""

    throughput: float
    drain_s: float


@dataclass(frozen=True)
class Trial:
    shape: str
    target: int
    real: Timing
    simulated: Timing
    executors: tuple[int, int]
    held_rate: float

    def errors(self) -> tuple[float, float]:
        return (
            self.simulated.throughput / self.real.throughput - 1,
            self.simulated.drain_s / self.real.drain_s - 1,
        )

    def agrees(self) -> bool:
        return all(abs(error) <= TOLERANCE for error in self.errors())

    def holds(self) -> bool:
        return self.held_rate * (1 + HOLD_SLACK) >= self.target


def random_topology(dice: random.Random, target: int) -> Json:
    """A tree of bolts, of which at least one is too small for the burst."""
    load: Json = {
        "phases": [{"rate": target // 5, "for": "1s"}, {"rate": target, "for": "2s"}],
        "keys": dice.choice([20, 200, 5000]),
        "zipf": dice.choice([0, 0.6, 1.0]),
    }
    if dice.random() < 0.4:
        load["hot"] = {"hot": round(dice.uniform(0.15, 0.4), 2)}
    rates, bolts, streams = {"load": target}, [], []
    count = dice.randint(2, 5)
    short = dice.randrange(count)
    for index in range(count):
        name = f"step{index}"
        sender = dice.choice(list(rates)[-2:])
        executors = dice.randint(1, 4)
        fanout = dice.choice([1, 1, 2]) if rates[sender] <= target else 1
        even_load = dice.uniform(1.1, 1.8) if index == short else dice.uniform(0.2, 1.0)
        cost_us = round(1e6 * even_load * executors / rates[sender])
        rates[name] = rates[sender] * fanout
        bolt = {"id": name, "type": "work", "parallelism": executors, "cost": f"{cost_us}us"}
        bolts.append({**bolt, "options": {"fanout": fanout}})
        by_key = {"type": "fields", "args": ["key"]}
        grouping = dice.choice(["shuffle", "local-or-shuffle", by_key, by_key])
        streams.append({"from": sender, "to": name, "grouping": grouping})
    streams.append({"from": f"step{count - 1}", "to": "end"})
    return {
        "config": {"topology.workers": dice.randint(1, 2)},
        "spouts": [{"id": "load", "type": "generator", "options": load}],
        "bolts": [*bolts, {"id": "end", "type": "discard"}],
        "streams": streams,
    }


def stats_of(bench: Bench, command: str, topology: Path, *arguments: str) -> Json:
    path = topology.with_suffix(".stats.json")
    line = [str(bench.storm_run), command, str(topology), "--threads=1", f"--stats-json={path}", *arguments]
    done = subprocess.run(line, capture_output=True, text=True)
    if done.returncode != 0:
        raise BenchError(f"exit status {done.returncode} of {' '.join(line)}\n{done.stderr}")
    stats: Json = json.loads(path.read_text())
    return stats


def timing_of(stats: Json) -> Timing:
    return Timing(stats["components"]["load"]["emitted"] / stats["elapsed_s"], stats["elapsed_s"] - 1)


def executors_of(stats: Json) -> int:
    return sum(len(each["executors"]) for each in stats["components"].values() if each["type"] == "work")


def run_trial(bench: Bench, number: int) -> Trial:
    dice = random.Random(f"{bench.seed}/{number}")
    target = dice.randrange(200, 1000, 50)
    topology = random_topology(dice, target)
    path = bench.folder / f"sizing-{number}.yaml"
    advised = path.with_suffix(".advised.yaml")
    path.write_text(json.dumps(topology))

    real = stats_of(bench, "advise", path, f"--write={advised}")
    simulated = stats_of(bench, "simulate", path)
    steady = f"--set=load.options.phases=[{{rate: {target}, for: {HOLD_SECONDS}s}}]"
    held = stats_of(bench, "run", advised, steady, "--seed=1")
    load = topology["spouts"][0]["options"]
    shape = f"{len(topology['bolts']) - 1} bolts, zipf {load['zipf']:g}{', hot key' if 'hot' in load else ''}"
    executors = executors_of(real), executors_of(held)
    return Trial(shape, target, timing_of(real), timing_of(simulated), executors, timing_of(held).throughput)


def study(bench: Bench) -> bool:
    print("| Topology | Real tuples/s | Simulated | Real drain | Simulated | Executors | Target | Held |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    trials = []
    with ThreadPoolExecutor(SIDE_BY_SIDE) as pool:
        for trial in pool.map(partial(run_trial, bench), range(TOPOLOGIES)):
            trials.append(trial)
            throughput, drain = trial.errors()
            print(
                f"| {trial.shape} | {trial.real.throughput:.0f} | {throughput:+.1%} "
                f"| {trial.real.drain_s:.2f} s | {drain:+.1%} | {trial.executors[0]} to {trial.executors[1]} "
                f"| {trial.target} | {trial.held_rate:.0f}{'' if trial.holds() else ' MISSED'} |",
                flush=True,
            )
    agreeing, holding = sum(map(Trial.agrees, trials)), sum(map(Trial.holds, trials))
    print(f"  the simulation is within {TOLERANCE:.0%} in {agreeing} of {TOPOLOGIES}, and must be in all")
    print(f"  the advice holds the target in {holding} of {TOPOLOGIES}, and must in {MUST_HOLD}")
    return agreeing == TOPOLOGIES and holding >= MUST_HOLD


def simulation_speed(bench: Bench) -> bool:
    """Against the ten seconds that the posts take to arrive."""
    met = True
    for topology in WORLD_CUP, WORLD_CUP.with_stem("world-cup-combined"):
        start = time.perf_counter()
        done = subprocess.run([bench.storm_run, "simulate", topology], capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            raise BenchError(f"exit status {done.returncode}\n{done.stderr}")
        speed = WORLD_CUP_SECONDS / seconds
        print(
            f"  {topology.stem:<20} {speed:.1f}x real time, must reach 1: {'met' if speed >= 1 else 'MISSED'}"
        )
        met = met and speed >= 1
    return met


STUDIES = [
    Study("simulate", "600,000 posts/s through 73 executors, on the virtual clock", simulation_speed),
    Study("sizing", "simulation and advice against real runs of 20 random topologies", study),
]
