"""Runs the programs that need the test cluster: topologies on Storm, and readers of a Kafka topic."""

import json
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "cluster"))

import cluster
import daemons
import kafka_requests
import storm_service
import testbed
from measure import Bench, Cost
from model import BenchError, JavaWordCount, KcatCopy, Needs, Storm, Submit, TopicCopy

JAVA_SOURCE = Path(__file__).resolve().parent / "java/WordCount.java"
BROKERS = testbed.BROKERS
TOPIC = testbed.unique("bench")
PARTITIONS = 4
# By default, kcat pauses for a second whenever its queue is full, and for half of one at the end.
KCAT_UNHINDERED = [
    "-Xqueued.min.messages=10000000",
    "-Xqueued.max.messages.kbytes=1048576",
    "-Xfetch.wait.max.ms=10",
]

# For both sides. It undoes the test cluster's thrift, which would slow a busy worker down.
FULL_SPEED = {
    "topology.worker.gc.childopts": "-XX:+UseParallelGC",
    "topology.spout.wait.progressive.level3.sleep.millis": 1,
    "topology.bolt.wait.progressive.level2.count": 1000,
    "topology.bolt.wait.progressive.level3.sleep.millis": 1,
    "topology.backpressure.wait.progressive.level2.count": 1000,
}
# For the Java bolts: all that trades Storm's guarantees, latency and statistics for throughput.
THROUGHPUT = {
    "topology.acker.executors": 0,
    "topology.producer.batch.size": 1000,
    "topology.transfer.batch.size": 1000,
    "topology.transfer.buffer.size": 32_768,
    "topology.batch.flush.interval.millis": 100,
    "topology.stats.sample.rate": 0.001,
    "topology.disable.loadaware.messaging": True,
}


@contextmanager
def provide(needs: Needs | None, bench: Bench) -> Iterator[None]:
    """Starts the service unless it runs, and afterwards stops what it started."""
    try:
        with cluster.running([needs.value] if needs else []):
            if needs is Needs.ENGLISH_TOPIC:
                with english_topic(bench):
                    yield
            else:
                yield
    except (daemons.ClusterError, TimeoutError) as error:
        raise BenchError(error) from error


@contextmanager
def english_topic(bench: Bench) -> Iterator[None]:
    testbed.create_topic(TOPIC, PARTITIONS)
    try:
        testbed.kcat("-P", "-t", TOPIC, "-l", bench.with_inputs("$english"))
        yield
    finally:
        kafka_requests.delete_topic(TOPIC)


@contextmanager
def new_topic() -> Iterator[str]:
    topic = testbed.unique("bench")
    testbed.create_topic(topic, PARTITIONS)
    try:
        yield topic
    finally:
        kafka_requests.delete_topic(topic)


def copy_cost(bench: Bench, program: TopicCopy | KcatCopy) -> Cost:
    kcat = ["kcat", "-b", BROKERS, "-q", "-t"]
    whole = ["-C", "-e", *KCAT_UNHINDERED]
    with new_topic() as copy:
        if isinstance(program, TopicCopy):
            topics = f"--set read.options.topic={TOPIC} --set write.options.topic={copy}"
            brokers = f"--set read.options.brokers={BROKERS} --set write.options.brokers={BROKERS}"
            cost = bench.cost(Storm("kafka-copy", f"{topics} {brokers} {program.arguments}"))
        else:
            pipeline = f"{shlex.join([*kcat, TOPIC, *whole])} | {shlex.join([*kcat, copy, '-P'])}"
            cost = replace(bench.run(["sh", "-c", pipeline]), peak_mib=None)
        bench.run([*kcat, copy, *whole])
    return cost


@contextmanager
def topology_name() -> Iterator[str]:
    """No worker of the topology outlives the block, to disturb the next run."""
    name = testbed.unique("bench")
    try:
        yield name
    finally:
        testbed.kill_topology(name)


def submit_cost(bench: Bench, program: Submit) -> Cost:
    config = {**FULL_SPEED, "topology.workers": program.workers}
    settings = [f"--set=config.{key}={json.dumps(value)}" for key, value in config.items()]
    stats = bench.folder / "submitted.json"
    with topology_name() as name:
        source = bench.with_inputs(program.source)
        options = [f"--nimbus={testbed.NIMBUS}", f"--name={name}", "--wait", *settings, *program.options]
        options.append(f"--stats-json={stats}")
        command = [str(bench.storm_run), "submit", str(program.topology), source, *options]
        cost = bench.run(command, STORM_HOME=str(storm_service.HOME))
    return Cost(json.loads(stats.read_text())["elapsed_s"] if program.once_started else cost.seconds, None)


@contextmanager
def java_on_storm(jar: Path, config: dict[str, object], files: list[str]) -> Iterator[None]:
    path = jar.with_name("config.yaml")
    path.write_text(json.dumps({**FULL_SPEED, **THROUGHPUT, **config}))
    with topology_name() as name:
        testbed.storm_jar(jar, "WordCount", name, str(path), str(jar.parent), *files)
        yield


@contextmanager
def java_under_classpath(bench: Bench, jar: Path, files: list[str]) -> Iterator[None]:
    config = {"topology.acker.executors": 0, "bench.folder": str(jar.parent), "bench.files": files}
    path = jar.with_name("topology.yaml")
    path.write_text(json.dumps({"config": config, "topologySource": {"className": "WordCount"}}))
    with subprocess.Popen(
        [bench.storm_run, path, f"--classpath={jar}"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as run:
        try:
            yield
        finally:
            run.kill()


def java_cost(bench: Bench, program: JavaWordCount) -> Cost:
    folder = bench.folder / "java"
    daemons.make_empty(folder)
    jar = testbed.build_jar(JAVA_SOURCE, folder)
    files = [bench.with_inputs(source) for source in (program.warm_up, program.source) if source]
    ends = [folder / f"{number}.end" for number in range(len(files))]
    start = time.perf_counter()
    with (
        java_under_classpath(bench, jar, files)
        if program.under_classpath
        else java_on_storm(jar, {"topology.workers": program.workers}, files)
    ):
        testbed.wait_for("the Java word count", ends[-1].exists, seconds=900)
        seconds = time.perf_counter() - start
    if program.warm_up:
        seconds = float(ends[1].read_text()) - float(ends[0].read_text())
    shutil.move(ends[-1].with_suffix(".tsv"), bench.output_path)
    return Cost(seconds, None)
