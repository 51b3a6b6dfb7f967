"""Submitted runs on a real Storm cluster, through deaths, rebalances, upgrades and the absence of Nimbus."""

import json
import os
import random
import signal
import time

import daemons
import storm_service
import testbed
from builders import chain, node
from kafka_requests import committed
from submissions import SubmittingTest

KILLS = int(os.environ.get("RECOVERY_KILLS", "3"))
SEED = int(os.environ.get("RECOVERY_SEED", "1"))
POSTS_EACH_ROUND = 2000
OFTEN = "--checkpoint-interval=300ms"


def trending_and_likes(posts, likes, group, target, path):
    """Trending hashtags go to Kafka exactly once, and the likes of each post, joined with it, to a file."""
    sides = [{"from": "parse", "key": "id"}, {"from": "parse-like", "key": "post", "prefix": "like_"}]
    window = {"length": "20s", "slide": "5s", "time": "ts", "lag": "1s"}
    topology = chain(
        node("posts", "kafka-reader", 2, brokers=testbed.BROKERS, topic=posts, group=group),
        {**node("slow", "work"), "cost": "500us"},
        node("parse", "json-parser", field="value", fields=["id", "ts", "text"]),
        node("tags", "normalizer", field="text", mode="hashtags", keep=["ts"]),
        {**node("count", "counter", 2, by="tag", window=window), "numTasks": 3},
        node("rank", "ranker", top=10),
        node("write", "kafka-writer", brokers=testbed.BROKERS, topic=target, exactly_once=True),
    )
    topology["streams"][3]["combine"] = True
    liking = chain(
        node("likes", "kafka-reader", brokers=testbed.BROKERS, topic=likes, group=group),
        node("parse-like", "json-parser", field="value", fields=["post", "ts"]),
        node("join", "stream-join", 2, inputs=sides, within=["0s", "5s"], time="ts", lag="1s"),
        node("print", "printer", path=path),
    )
    liking["streams"].append({"from": "parse", "to": "join"})
    return {part: topology[part] + liking[part] for part in topology}


class RecoveryTest(SubmittingTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(testbed.kill_topology, self.name)
        self.random = random.Random(SEED)

    def feed(self):
        numbers = range(self.fed, self.fed + POSTS_EACH_ROUND)
        self.fed = numbers.stop
        for partition in 0, 1:
            posts = (
                {
                    "id": n,
                    "ts": 20 * n + self.random.randrange(500),
                    "text": f"#t{int(self.random.paretovariate(1))}",
                }
                for n in numbers[partition::2]
            )
            testbed.produce(self.posts, map(json.dumps, posts), partition)
        testbed.produce(self.likes, (json.dumps({"post": n - n % 3, "ts": 20 * n + 900}) for n in numbers))

    def await_commit_of_all(self):
        testbed.wait_for(
            "a commit of all", lambda: sum(committed(self.group, self.posts, 2)) == self.fed, 240
        )
        testbed.wait_for("a commit of all", lambda: committed(self.group, self.likes, 1) == [self.fed])

    def kill_worker(self):
        self.random.choice(testbed.workers(self.name)).kill()

    def kill_task(self):
        daemons.send_signal(self.random.choice(testbed.task_processes(self.name)), signal.SIGKILL)

    def kill_task_that_a_checkpoint_waits_for(self):
        victim = self.random.choice(testbed.task_processes(self.name))
        daemons.send_signal(victim, signal.SIGSTOP)
        time.sleep(0.8)
        daemons.send_signal(victim, signal.SIGKILL)

    def rebalance(self):
        before = set(testbed.task_processes(self.name))
        testbed.storm("rebalance", self.name, "-w", "0", "-e", "count=3")
        testbed.wait_for("new workers", lambda: before - set(testbed.task_processes(self.name)))

    def restart_workers_without_nimbus(self):
        def restart_workers():
            for worker in testbed.workers(self.name):
                worker.kill()
            testbed.wait_for("their end", lambda: not testbed.task_processes(self.name))
            testbed.wait_for("new workers", lambda: testbed.task_processes(self.name))

        testbed.restart_nimbus(restart_workers)
        self.await_status("running on 2 workers")

    def replace(self):
        before = testbed.task_processes(self.name)
        refused = self.submit("topology.yaml", "--replace", "--set=count.options.window.length=30s")
        self.assertIn(
            "cannot resume from the checkpoint that the cluster keeps", self.finish(refused, status=2)[1]
        )
        self.assertEqual(testbed.task_processes(self.name), before)
        self.finish(
            self.submit(
                "topology.yaml", OFTEN, "--replace", "--set=count.numTasks=2", "--set=join.numTasks=3"
            )
        )

    def test_all_that_may_happen_leaves_the_rows_of_an_unbroken_run(self):
        self.posts, self.likes, self.group, self.fed = self.topic(2), self.topic(), testbed.unique("group"), 0
        target, plain_target = self.topic(), self.topic()
        self.save(trending_and_likes(self.posts, self.likes, self.group, target, "joined.csv"))
        self.finish(self.submit("topology.yaml", OFTEN))
        kinds = [self.kill_task_that_a_checkpoint_waits_for, self.kill_worker, self.kill_task]
        events = [kinds[kill % len(kinds)] for kill in range(KILLS)]
        events += [self.rebalance, self.restart_workers_without_nimbus, self.replace]
        self.random.shuffle(events)
        for event in events:
            self.feed()
            self.await_commit_of_all()
            self.feed()
            time.sleep(self.random.random())
            event()
        self.feed()
        self.await_commit_of_all()
        self.assertRegex(self.cluster("status"), "running on 2 workers(.|\n)*last checkpoint: .* blob store")
        self.assertIn("stopped", self.cluster("kill"))
        self.assertRegex(self.cluster("list"), rf"{self.name} +stopped at a checkpoint")
        self.cluster("kill", "--forget")
        self.assertNotIn(self.name, self.cluster("list"))

        self.group = testbed.unique("group")
        self.save(trending_and_likes(self.posts, self.likes, self.group, plain_target, "plain.csv"))
        plain = self.start("run", "topology.yaml", "--state=state", "--set=slow.cost=0s")
        self.await_commit_of_all()
        plain.terminate()
        self.finish(plain, status=128 + signal.SIGTERM)
        self.assertGreater(len(testbed.consume(plain_target)), 100)
        self.assertEqual(testbed.consume(target), testbed.consume(plain_target))
        joined, expected = (
            sorted((self.folder / name).read_text().splitlines()) for name in ("joined.csv", "plain.csv")
        )
        self.assertGreater(len(expected), self.fed / 2)
        self.assertEqual(joined, expected)

    def counting(self):
        return self.save(
            chain(
                node("read", "line-reader", paths="words.txt", follow=True),
                node("parse", "json-parser", fields=["word"]),
                node("count", "counter", 2, by="word"),
                node("print", "printer"),
            )
        )

    def add_words(self, words):
        with (self.folder / "words.txt").open("a") as file:
            file.writelines(f"{json.dumps({'word': word})}\n" for word in words)

    def test_a_folder_goes_from_one_machine_to_the_cluster_and_back(self):
        self.add_words(["rain", "sun"])
        self.finish(self.start("run", self.counting(), "--state=state", "--duration=500ms"))
        self.add_words(["rain"])
        self.finish(self.submit("topology.yaml", "--state=state"))
        self.assertIn(
            "needs that as --state", self.finish(self.submit("topology.yaml", "--replace"), status=2)[1]
        )
        self.cluster("kill")
        self.add_words(["rain"])
        self.finish(self.start("run", "topology.yaml", "--state=state", "--duration=500ms"))
        rows, _ = self.finish(self.start("state", "topology.yaml", "state", "count"))
        self.assertEqual(sorted(rows), ["rain\t3", "sun\t1"])

    def test_a_folder_that_the_workers_cannot_reach_is_refused(self):
        # Each process has its own working directory there.
        refused = self.submit(self.counting(), "--state=/proc/self/cwd/state")
        self.assertIn("cannot use the state folder", self.finish(refused, status=1)[1])
        self.assertNotIn(self.name, testbed.topologies())

    def test_activating_a_failed_topology_resumes_it_with_a_large_state(self):
        words = [f"{self.random.getrandbits(200):x}" for _ in range(60_000)]
        self.add_words(words)
        self.finish(self.submit(self.counting(), OFTEN))
        self.await_status("60,000   60,000")
        log = storm_service.NIMBUS.log
        self.await_status("last checkpoint")
        lines = log.read_text().count("\n")
        time.sleep(3)
        self.assertLess(log.read_text().count("\n") - lines, 20, "an idle topology fills the log of Nimbus")

        size = (self.folder / "words.txt").stat().st_size
        with (self.folder / "words.txt").open("a") as file:
            file.write("nonsense\n")
        self.assertIn("words.txt:60001", self.await_status("failed"))
        testbed.wait_for("its deactivation", lambda: testbed.topologies()[self.name] == "INACTIVE")
        os.truncate(self.folder / "words.txt", size)
        self.add_words(words[:1])
        for process in testbed.task_processes(self.name):
            daemons.send_signal(process, signal.SIGKILL)
        testbed.storm("activate", self.name)
        self.await_status("60,001   60,001")
        self.cluster("kill")

        rows, errors = self.finish(self.submit("topology.yaml", "--wait", "--duration=1ms"))
        self.assertIn("it goes on from the checkpoint", errors)
        self.assertEqual(sorted(rows), sorted(f"{word}\t{1 + (word == words[0])}" for word in words))
        self.assertNotIn(self.name, self.cluster("list"))
