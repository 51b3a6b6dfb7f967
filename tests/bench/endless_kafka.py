"""Watches the Kafka sample while posts keep coming. Nothing that it holds or spends may grow."""

import json
import random
import shutil
import subprocess
import time

from endless import SAMPLE_SECONDS, is_steady, take_sample
from measure import STATE, Bench
from model import SAMPLES, BenchError, Storm
from on_cluster import BROKERS, new_topic

# isort: split
import cluster
import testbed

MINUTES = 6
RATE = 2000
# Event time runs so much faster than the clock, so the windows of 5 minutes have soon filled.
HASTE = 20
START_MS = 1_772_442_000_000


def posts(sample: int, seeded: random.Random) -> list[str]:
    """Those of one sample's time, and a message that is none."""
    count = RATE * SAMPLE_SECONDS
    times = (START_MS + (sample * count + number) * 1000 * HASTE // RATE for number in range(count))
    return [*(json.dumps({"ts": ts, "text": f"#t{seeded.randrange(2000)}"}) for ts in times), "not JSON"]


def study(bench: Bench, seconds: int = 60 * MINUTES) -> bool:
    seeded = random.Random(bench.seed)
    shutil.rmtree(bench.folder / STATE, ignore_errors=True)
    with cluster.running(["kafka"]), new_topic() as source, new_topic() as results:
        settings = [
            f"read.options.topic={source}",
            f"read.options.group={source}",
            f"write.options.topic={results}",
            "write.options.exactly-once=true",
            "count.options.window.lag=1m",
            *(f"{component}.options.brokers={BROKERS}" for component in ("read", "write")),
        ]
        arguments = f"--state {STATE} " + " ".join(f"--set {setting}" for setting in settings)
        command = bench.command(Storm("kafka-trending", arguments, folder=SAMPLES))
        samples = []
        with (
            bench.output_path.open("wb") as out,
            subprocess.Popen(command, stdout=out, cwd=bench.folder) as child,
        ):
            try:
                for sample in range(seconds // SAMPLE_SECONDS):
                    due = time.monotonic() + SAMPLE_SECONDS
                    testbed.kcat(
                        "-P",
                        "-t",
                        source,
                        "-Xsticky.partitioning.linger.ms=0",
                        stdin="\n".join(posts(sample, seeded)),
                    )
                    time.sleep(max(0, due - time.monotonic()))
                    if child.poll() is not None:
                        raise BenchError(f"exit status {child.returncode}")
                    samples.append(take_sample(child.pid, bench.folder / STATE))
            finally:
                child.terminate()
        rows = testbed.consume(results)
    rejected = len(bench.output_path.read_text().splitlines())
    if not rows or len(set(rows)) != len(rows) or rejected != len(samples):
        raise BenchError(f"{len(rows)} rows, {len(set(rows))} of them distinct, and {rejected} bad messages")
    print(f"  {len(rows)} rows, each once, and all {rejected} bad messages")
    return is_steady(samples)
