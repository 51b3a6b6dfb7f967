"""Exactly once through crashes, and standing by, against a real broker.

KAFKA_KILLS is the number of kills, and KAFKA_SEED the seed.
"""

import json
import os
import random
import shutil
import signal
import socket
import time
import urllib.request
from collections import Counter

import daemons
import testbed
from builders import chain, node
from kafka_requests import committed
from kafka_runs import PRINT, KafkaTest, numbers, reader, stamped, writer

KILLS = int(os.environ.get("KAFKA_KILLS", "8"))
SEED = int(os.environ.get("KAFKA_SEED", "1"))


def once(topic, brokers=testbed.BROKERS, **options):
    return writer(topic, brokers, exactly_once=True, **options)


class ExactlyOnce(KafkaTest):
    def assert_holds(self, topic, expected):
        """The markers of a commit reach its partitions a moment later."""
        testbed.wait_for("the rows", lambda: len(testbed.consume(topic)) >= len(expected), seconds=20)
        self.assertEqual(Counter(testbed.consume(topic)), Counter(expected))

    def test_kill_9_at_any_moment_repeats_and_loses_no_row(self):
        seeded = random.Random(SEED)
        values = numbers(0, 1500 * KILLS)
        source, copy, totals = self.topic(values[::2], values[1::2]), self.topic([], [], []), self.topic()
        topology = chain(
            reader(source, tasks=2, group=self.group, until_end=True),
            {**node("slow", "work"), "cost": "200us"},
            once(copy, tasks=2, value="value"),
        )
        topology["bolts"] += [
            node("count", "counter", by="partition", running=True),
            {**once(totals, value="count"), "id": "totals"},
        ]
        topology["streams"] += [{"from": "slow", "to": "count"}, {"from": "count", "to": "totals"}]
        topology["config"] = {"storm-run.batch.size": 16}
        options = ["--state=state", "--checkpoint-interval=20ms"]

        def newest():
            return max((self.folder / "state").glob("checkpoint-*"), default=None)

        for _ in range(KILLS):
            before = newest()
            run = self.start(topology, *options)
            # Half of the kills come just behind a checkpoint, and so about at its commit.
            at_commit = seeded.random() < 0.5
            for _ in range(seeded.randint(1, 4) if at_commit else 1):
                while newest() == before:
                    self.assertIsNone(run.process.poll(), run.err)
                    time.sleep(0.001)
                before = newest()
            time.sleep(seeded.uniform(0, 0.02 if at_commit else 0.2))
            run.kill()
        self.start(topology, *options, "--set=slow.cost=0s").ends()
        self.assert_holds(copy, values)
        self.assert_holds(totals, numbers(1, len(values) // 2 + 1) * 2)

    def test_final_results_come_again_only_with_new_input(self):
        topic = self.topic()
        topology = chain(
            node("read", "line-reader", paths="in.txt"), node("count", "counter"), once(topic, value="count")
        )
        for text in "a\n", "a\n", "a\na\n", "a\na\n":
            (self.folder / "in.txt").write_text(text)
            run = self.start(topology, "--state=state").ends()
        self.assertIn("not written again", run.err)
        self.assert_holds(topic, ["1", "2"])

    def test_a_new_writer_gets_the_final_results(self):
        (self.folder / "in.txt").write_text("a\n")
        for writer_id in "first", "second":
            topic = self.topic()
            write = {**once(topic, value="count"), "id": writer_id}
            self.start(
                chain(node("read", "line-reader", paths="in.txt"), node("count", "counter"), write),
                "--state=state",
            ).ends()
            self.assert_holds(topic, ["1"])

    def test_held_rows_that_the_end_has_released_are_not_written_again(self):
        source, topic = self.topic(stamped(1000)), self.topic()
        held = node("once", "dedupe", by="ts", time="ts", lag="1h")
        topology = chain(
            reader(source, until_end=True),
            node("parse", "json-parser", fields=["ts"]),
            held,
            once(topic, value="ts"),
        )
        self.start(topology, "--state=state").ends()
        testbed.produce(source, stamped(2000))
        self.assertIn("these would come again", self.start(topology, "--state=state").ends(1).err)
        self.assert_holds(topic, ["1000"])
        self.start(topology, "--state=state", "--reset=write").ends()
        self.assert_holds(topic, ["1000", "1000", "2000"])

    def test_a_folder_keeps_its_receipts_through_other_groups_and_writers(self):
        source, topic, other = self.topic(), self.topic(), self.topic()
        for number, (group, has_other) in enumerate([("a", False), ("b", True), ("a", False), ("c", True)]):
            testbed.produce(source, [str(number)])
            topology = chain(
                reader(source, group=self.group + group, until_end=True), once(topic, value="value")
            )
            if has_other:
                topology["bolts"].insert(0, {**once(other), "id": "other"})
                topology["streams"].insert(0, {"from": "read", "to": "other"})
            self.start(topology, "--state=state").ends()
            # As after a crash just behind the commit.
            (self.folder / "state/committed").unlink()
        self.assert_holds(topic, numbers(0, 4))

    def test_a_folder_that_is_behind_the_commits_is_refused(self):
        source, topic = self.topic(["a"]), self.topic()
        topology = chain(reader(source, until_end=True), once(topic, value="value"))
        self.start(topology, "--state=state").ends()
        shutil.copytree(self.folder / "state", self.folder / "copy")
        for value in "b", "c":
            testbed.produce(source, [value])
            self.start(topology, "--state=state").ends()
        self.assertIn("would be written twice", self.start(topology, "--state=copy").ends(2).err)
        self.start(topology, "--state=copy", "--reset=write").ends()
        self.assert_holds(topic, list("abcbc"))

    def test_what_it_cannot_do_is_refused_at_the_start(self):
        load, topic = node("load", "generator", count=1), self.topic()
        two = chain(load, once(topic))
        two["bolts"].append({**once(topic, properties={"linger.ms": 1}), "id": "other"})
        two["streams"].append({"from": "load", "to": "other"})
        too_patient = once(topic, properties={"transaction.timeout.ms": 1_000_000})
        for run, status, cause in [
            (self.start(chain(load, once(topic))), 2, "needs --state"),
            (
                self.start(chain(load, once(topic)), "--state=a", "--checkpoint-interval=1h"),
                2,
                "at most half",
            ),
            (self.start(two, "--state=b"), 2, "share one transaction"),
            (self.start(chain(load, too_patient), "--state=c"), 1, "cannot begin a transaction"),
        ]:
            self.assertIn(cause, run.ends(status).err)
        self.assertEqual(list(self.folder.glob("*/checkpoint-*")), [])


class StandingBy(KafkaTest):
    def status(self, port):
        local = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        return json.load(local.open(f"http://{daemons.HOST}:{port}/status"))

    def free_port(self):
        with socket.create_server((daemons.HOST, 0)) as server:
            return server.getsockname()[1]

    def test_a_second_run_takes_over_from_one_that_stops_or_dies(self):
        topic, port = self.topic(["a"]), self.free_port()
        topology = chain(reader(topic, group=self.group), PRINT)
        active = self.start(topology)
        for offset, (value, end) in enumerate([("b", "stop"), ("c", "kill")], 1):
            active.until(lambda offset=offset: committed(self.group, topic) == [offset])
            standby = self.start(topology, f"--listen={daemons.HOST}:{port}")
            standby.until(lambda standby=standby: "stands by" in standby.err)
            standby.until(lambda port=port: self.status(port)["state"] == "standing-by")
            getattr(active, end)()
            testbed.produce(topic, [value])
            standby.until(lambda standby=standby, value=value: standby.values == [value])
            active, port = standby, self.free_port()
        waiting = self.start(topology)
        waiting.until(lambda: "stands by" in waiting.err)
        self.assertEqual(waiting.stop().out, "")

    def test_one_that_hangs_loses_its_place_and_commits_no_more(self):
        source, topic = self.topic(["a"]), self.topic()
        topology = chain(reader(source, group=self.group), once(topic, value="value"))
        hung = self.start(topology, "--state=one")
        hung.until(lambda: testbed.consume(topic) == ["a"])
        standby = self.start(topology, "--state=other")
        hung.process.send_signal(signal.SIGSTOP)
        testbed.produce(source, ["b"])
        standby.until(lambda: testbed.consume(topic) == ["a", "b"])
        hung.process.send_signal(signal.SIGCONT)
        hung.ends(1)
        back = self.start(topology, "--state=one")
        back.until(lambda: "stands by" in back.err)
        standby.kill()
        testbed.produce(source, ["c"])
        back.until(lambda: "c" in testbed.consume(topic))
        self.assertEqual(testbed.consume(topic), ["a", "b", "c"])

    def test_with_one_folder_the_counts_go_on(self):
        topic = self.topic(["a"])
        topology = chain(reader(topic, group=self.group), node("count", "counter", running=True), PRINT)
        active = self.start(topology, "--state=state")
        active.until(lambda: committed(self.group, topic) == [1])
        standby = self.start(topology, "--state=state")
        standby.until(lambda: "another run has the folder state" in standby.err)
        active.kill()
        testbed.produce(topic, ["a"])
        standby.until(lambda: standby.rows == [["a", "2"]])

    def test_the_status_tells_of_a_broker_that_is_away(self):
        topic, relay, port = self.topic(["a"]), self.relay(), self.free_port()
        run = self.start(chain(reader(topic, relay.brokers), PRINT), f"--listen={daemons.HOST}:{port}")
        run.until(lambda: run.values == ["a"])
        for change, state in (relay.cut, "down"), (relay.mend, "up"):
            change()
            run.until(lambda state=state: self.status(port)["components"]["read"]["broker"]["state"] == state)
