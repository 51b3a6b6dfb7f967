"""`storm-run submit` on a real Storm cluster, with two worker JVMs."""

import json
import random
import signal
import socket
from pathlib import Path

import daemons
import storm_service
import testbed
from builders import chain, node
from kafka_requests import committed
from submissions import PATIENCE_S, SubmittingTest

SAMPLES = daemons.ROOT / "topologies"


class StormTest(SubmittingTest):
    def assert_as_local(self, *arguments):
        expected, _ = self.finish(self.start("run", *arguments))
        rows, _ = self.finish(self.submit(*arguments, "--wait", "--stats-json=stats.json"))
        self.assertGreater(len(expected), 1)
        self.assertEqual(rows, expected)
        components = json.loads((self.folder / "stats.json").read_text())["components"].values()
        self.assertEqual(
            {each["worker"] for component in components for each in component["executors"]}, {0, 1}
        )

    def test_word_count(self):
        rng = random.Random(1)
        lines = (" ".join(f"w{int(rng.paretovariate(0.5))}" for _ in range(10)) for _ in range(200_000))
        self.assert_as_local(
            SAMPLES / "word-count.yaml", self.write("text.txt", lines), "--set=read.parallelism=3"
        )
        self.assertNotIn(self.name, testbed.topologies())

    def test_trending_hashtags(self):
        rng = random.Random(2)
        posts = (
            {"ts": 20 * n + rng.randrange(5000), "text": f"#t{rng.randrange(300)}"} for n in range(30_000)
        )
        file = self.write("posts.jsonl", map(json.dumps, posts))
        fewer = [f"--set={id}.parallelism=3" for id in ("parse", "count", "rank-part")]
        self.assert_as_local(SAMPLES / "trending-hashtags.yaml", file, *fewer)

    def test_keyed_operators_have_the_same_late_rows(self):
        rng = random.Random(5)
        for name in "clicks", "sales":
            rows = (f"u{rng.randrange(300)},{10 * n - rng.randrange(700)}" for n in range(100, 20_000))
            self.write(f"{name}.csv", ["user,ts", *rows])
        self.assert_as_local(
            Path(__file__).with_name("keyed.yaml"), "--input=clicks=clicks.csv", "--input=sales=sales.csv"
        )

    def test_join(self):
        rng = random.Random(3)
        self.write("orders.csv", ["customer,amount", *(f"{rng.randrange(6000)},{n}" for n in range(100_000))])
        self.write("customers.csv", ["id,country", *(f"{n},c{n % 50}" for n in range(5000))])
        inputs = [f"--input={reader}={reader}.csv" for reader in ("orders", "customers")]
        self.assert_as_local(
            SAMPLES / "revenue-by-country.yaml", *inputs, "--set=orders.options.after=customers"
        )

    def test_every_grouping_ticks_and_a_child(self):
        self.assert_as_local(Path(__file__).with_name("every-grouping.yaml"))

    def test_storms_fields_grouping_picks_the_tasks_that_we_do(self):
        rng = random.Random(4)
        keys = {str(rng.randrange(-(2**63), 2**63) >> rng.randrange(50)) for _ in range(2000)}
        for _ in range(1000):
            items = rng.choices([None, True, 0.5, "é😀", rng.getrandbits(40), -7, [], {"k": [1]}], k=3)
            nested = items if rng.random() < 0.5 else dict(zip(rng.sample("abcя", 3), items, strict=True))
            keys.add(json.dumps(nested, ensure_ascii=False, separators=(",", ":")))
        while len(keys) < 10_000:
            keys.add("".join(rng.choices("abcXYZéя雷😀", k=rng.randrange(1, 25))))
        jar = testbed.build_jar(Path(__file__).parent / "java/FieldsProbe.java", self.folder)
        got = self.folder / "got"
        got.mkdir()
        self.addCleanup(testbed.kill_topology, self.name)
        testbed.storm_jar(jar, "FieldsProbe", self.name, "7", str(self.write("keys.txt", keys)), str(got))

        rows = [[key if key[-1] not in "0123456789]}" else json.loads(key)] for key in keys]
        topology = chain(
            node("keys", "values", fields=["key"], rows=rows), node("print", "printer", 7, with_task=True)
        )
        topology["streams"][0]["grouping"] = {"type": "fields", "args": ["key"]}
        self.write("ours.yaml", [json.dumps(topology, ensure_ascii=False)])
        ours, _ = self.finish(self.start("run", "ours.yaml"))
        testbed.wait_for(
            "all keys", lambda: sum(each.read_bytes().count(b"\n") for each in got.iterdir()) == 10_000
        )
        theirs = [f"{each.name}\t{key}" for each in got.iterdir() for key in each.read_text().splitlines()]
        self.assertEqual(sorted(ours), sorted(theirs))

    def test_a_shipped_script_and_input_need_not_stay(self):
        self.write("shout.sh", ["#!/bin/sh", "tr a-z A-Z"]).chmod(0o755)
        self.write("lines.txt", ["one", "two"])
        topology = chain(
            node("read", "line-reader", paths="lines.txt"),
            node("shout", "pipe", command=["./shout.sh"]),
            node("print", "printer"),
        )
        process = self.submit(self.save(topology), "--ship=shout.sh", "--ship=lines.txt", "--wait")
        self.assertIn("submitted", process.stderr.readline())
        for name in "shout.sh", "lines.txt":
            (self.folder / name).unlink()
        self.assertEqual(self.finish(process)[0], ["ONE", "TWO"])

    def test_nimbus_takes_hundreds_of_components_with_their_loads(self):
        steps = [node(f"a-step-with-a-long-name-{n}", "filter", where="true") for n in range(800)]
        topology = chain(node("load", "generator", count=1), *steps)
        topology["bolts"][0].update(cpuLoad=25, offHeapMemoryLoad=100)
        # No worker is to start 800 processes here.
        self.addCleanup(testbed.kill_topology, self.name)
        self.finish(self.submit(self.save(topology, **{"topology.worker.childopts": "-XX:+NoSuchOption"})))
        self.assertRegex(self.cluster("list"), rf"{self.name} +active")

    def test_kafka_offsets_follow_the_windows_that_are_written(self):
        source, target, group = self.topic(), self.topic(), testbed.unique("group")
        window = {"length": "1s", "time": "ts", "lag": "0s"}
        topology = chain(
            node("read", "kafka-reader", brokers=testbed.BROKERS, topic=source, group=group),
            node("parse", "json-parser", 2, field="value", fields=["ts"]),
            node("count", "aggregate", compute={"n": "count()"}, window=window),
            node("write", "kafka-writer", 2, brokers=testbed.BROKERS, topic=target),
        )
        process = self.submit(self.save(topology), "--wait", "--checkpoint-interval=500ms")
        stamps = iter(range(0, 10**9, 500))

        def feed_until_committed():
            testbed.produce(source, [json.dumps({"ts": next(stamps)})])
            return sum(offset for offset in committed(group, source, 1) if offset > 0)

        def assert_no_commit_is_ahead(offset):
            windows = {row["window_end"]: row["n"] for row in map(json.loads, testbed.consume(target))}
            self.assertGreaterEqual(sum(windows.values()), offset)

        offset = testbed.wait_for("a commit", feed_until_committed)
        assert_no_commit_is_ahead(offset)
        # A restored task holds an open window, of which it has seen no row itself.
        self.await_status("running")
        daemons.send_signal(testbed.task_processes(self.name)[0], signal.SIGKILL)
        self.await_status("all go back to the last checkpoint")
        self.await_status("running")
        assert_no_commit_is_ahead(sum(committed(group, source, 1)))
        testbed.wait_for("a later commit", lambda: feed_until_committed() > offset + 4)
        assert_no_commit_is_ahead(sum(committed(group, source, 1)))
        process.send_signal(signal.SIGINT)
        self.finish(process, status=128 + signal.SIGINT)
        self.assertNotIn(self.name, testbed.topologies())

    def test_nothing_is_committed_that_has_not_been_printed(self):
        topic, group = self.topic(), testbed.unique("group")
        testbed.produce(topic, (f"{number:0100}" for number in range(20_000)))
        read = node("read", "kafka-reader", brokers=testbed.BROKERS, topic=topic, group=group, until_end=True)
        process = self.submit(self.save(chain(read, node("print", "printer"))), "--wait")
        process.stdout.readline()
        with self.assertRaises(TimeoutError):
            testbed.wait_for("a commit of all", lambda: committed(group, topic) == [20_000], seconds=4)
        self.assertEqual(len(process.stdout.readlines()), 19_999)
        self.assertEqual((process.wait(PATIENCE_S), committed(group, topic)), (0, [20_000]))

    def test_a_jar_runs_by_storm_jar_and_its_name_is_then_in_use(self):
        arguments = [SAMPLES / "word-count.yaml", SAMPLES / "data/storm.txt"]
        expected, _ = self.finish(self.start("run", *arguments))
        result = self.folder / "counts.tsv"
        self.finish(self.start("submit", *arguments, f"--set=print.options.path={result}", "--jar=words.jar"))
        self.addCleanup(testbed.kill_topology, self.name)
        testbed.storm_jar(self.folder / "words.jar", "stormrun.Submit", self.name)

        own_config = str(storm_service.HOME / "conf")
        second = self.start("submit", *arguments, f"--name={self.name}", "--wait", STORM_CONF_DIR=own_config)
        self.assertIn("already runs a topology", self.finish(second, status=1)[1])
        testbed.wait_for(
            "the counts", lambda: result.exists() and result.read_text().splitlines() == expected
        )

    def test_no_nimbus(self):
        arguments = ["submit", SAMPLES / "word-count.yaml", SAMPLES / "data/storm.txt"]
        self.assertIn("name the cluster with --nimbus", self.finish(self.start(*arguments), status=1)[1])
        with socket.socket() as closed, socket.create_server((daemons.HOST, 0)) as mute:
            closed.bind((daemons.HOST, 0))
            for server in closed, mute:
                process = self.start(*arguments, f"--nimbus={daemons.HOST}:{server.getsockname()[1]}")
                self.assertIn("cannot reach a leading Nimbus", self.finish(process, status=1)[1])
