"""Where kafka-reader goes on, by a group's offsets or by --state, against a real broker."""

import json
import random
import time
from collections import Counter

import daemons
import kafka_requests
import testbed
from builders import chain, node
from kafka_requests import committed
from kafka_runs import PATIENCE_S, PRINT, SECONDS, KafkaTest, numbers, reader, stamped


class Offsets(KafkaTest):
    def test_a_group_goes_on_where_it_was(self):
        topic = self.topic(["a", "b"], ["c"])
        self.assertEqual(sorted(self.read(topic, group=self.group, tasks=2).ends().values), ["a", "b", "c"])
        self.assertEqual(committed(self.group, topic, 2), [2, 1])
        testbed.produce(topic, ["d"], 1)
        self.assertEqual(self.read(topic, group=self.group).ends().values, ["d"])

    def test_latest_is_fixed_by_the_first_run(self):
        topic = self.topic(["old"])
        count = chain(reader(topic, group=self.group, start="latest"), node("count", "counter"), PRINT)
        run = self.start(count)
        run.until(lambda: committed(self.group, topic) == [1])
        testbed.produce(topic, ["new"])
        run.kill()
        self.assertEqual(self.read(topic, group=self.group, start="latest").ends().values, ["new"])

    def test_without_state_only_what_is_written_out_is_committed(self):
        topic = self.topic(["a", "a"])
        held = self.start(chain(reader(topic, group=self.group), node("count", "counter"), PRINT))
        passed = self.start(chain(reader(topic, group=self.group + "-passed"), PRINT))
        passed.until(lambda: committed(self.group + "-passed", topic) == [2])
        testbed.produce(topic, ["a"])
        passed.until(lambda: committed(self.group + "-passed", topic) == [3])
        self.assertLessEqual(committed(self.group, topic), [0])
        self.assertEqual(held.stop().rows, [["a", "3"]])
        self.assertEqual(committed(self.group, topic), [3])

    def test_without_state_an_open_window_holds_its_messages_back(self):
        topic = self.topic(stamped(100, 200))
        run = self.start(chain(reader(topic, group=self.group), *SECONDS))
        for second in range(1, PATIENCE_S):
            testbed.produce(topic, stamped(second * 1000))
            time.sleep(0.5)
            if committed(self.group, topic) > [0]:
                break
        run.kill()
        self.assertIn(committed(self.group, topic)[0], range(1, 1 + sum(int(row[2]) for row in run.rows)))

    def test_nothing_is_committed_of_what_could_not_be_written(self):
        topic = self.topic(["a"])
        full = chain(
            reader(topic, group=self.group, until_end=True), node("print", "printer", path="/dev/full")
        )
        self.start(full).ends(1)
        self.assertLessEqual(committed(self.group, topic), [0])

    def test_messages_lost_to_retention_are_reported(self):
        topic = self.topic(["0"])
        self.read(topic, group=self.group).ends()
        testbed.produce(topic, numbers(1, 6))
        kafka_requests.delete_records(topic, before=4)
        loss = f"{topic}/0:1: offsets 1 to 3 were deleted before they were read"
        self.assertIn(loss, self.read(topic, group=self.group).ends(1).err)
        self.assertEqual(self.read(topic).ends().values, ["4", "5"])
        run = self.read(topic, "--on-error=skip", group=self.group).ends()
        self.assertEqual(run.values, ["4", "5"])
        self.assertIn(f"{topic}/0 goes on at offset 4, past 3 deleted offsets", run.err)

    def test_retention_that_overtakes_a_run_is_reported(self):
        topic, relay = self.topic(["0"]), self.relay()
        run = self.start(chain(reader(topic, relay.brokers), PRINT), "--on-error=skip")
        run.until(lambda: run.values == ["0"])
        relay.cut()
        testbed.produce(topic, numbers(1, 6))
        kafka_requests.delete_records(topic, before=4)
        relay.mend()
        run.until(lambda: run.values == ["0", "4", "5"])
        self.assertIn("offsets 1 to 3 were deleted before they were read", run.err)


class State(KafkaTest):
    def test_counts_are_exact_after_kill_9(self):
        seeded = random.Random(8)
        partitions = [[f"w{seeded.randrange(50)}" for _ in range(3000)] for _ in range(3)]
        topic = self.topic(*partitions)
        # In small batches at 2,000 a second, so that every kill finds some read and some not.
        slow = {**node("slow", "work"), "cost": "500us"}
        read = reader(topic, tasks=2, group=self.group, until_end=True)
        topology = chain(
            read, slow, node("count", "counter", tasks=2), node("print", "printer", path="counts.tsv")
        )
        topology["config"] = {"storm-run.batch.size": 32, "topology.executor.receive.buffer.size": 64}
        options = ["--state=state", "--checkpoint-interval=50ms", "--stats-json=stats.json"]

        def done():
            return sum(max(offset, 0) for offset in committed(self.group, topic, 3))

        for _ in range(5):
            before = done()
            run = self.start(topology, *options)
            run.until(lambda before=before: done() > before)
            time.sleep(seeded.uniform(0, 0.1))
            run.kill()
        left = 9000 - done()
        self.start(topology, *options, "--set=slow.cost=0s").ends()
        self.assertIn(self.stats("read")["emitted"], range(1, left + 1))
        counts = Counter(word for words in partitions for word in words)
        expected = [f"{word}\t{count}" for word, count in counts.items()]
        self.assertCountEqual((self.folder / "counts.tsv").read_text().splitlines(), expected)
        self.assertEqual(committed(self.group, topic, 3), [3000] * 3)

    def checkpoint(self, topic, values, **options):
        """Runs with --state until it has printed these values."""
        run = self.start(chain(reader(topic, **options), PRINT), "--state=state")
        run.until(lambda: sorted(run.values) == values)
        self.assertEqual(sorted(run.stop().values), values)

    def test_the_checkpoint_outranks_the_group_and_takes_in_new_partitions(self):
        topic = self.topic(["a"])
        self.checkpoint(topic, ["a"], group=self.group)
        self.assertEqual(committed(self.group, topic), [1])
        testbed.grow_topic(topic, 2)
        testbed.produce(topic, ["b"], 0)
        testbed.produce(topic, ["c"], 1)
        self.read(topic, group=self.group).ends()
        moved = {"brokers": testbed.SECURE_BROKERS, "properties": testbed.LOGIN, "start": "latest"}
        self.checkpoint(topic, ["b", "c"], group=self.group, **moved)

    def test_the_partitions_are_shared_out_among_other_tasks(self):
        topic = self.topic([], [], [], [], [])
        for run, tasks in enumerate([2, 3, 1, 7]):
            for partition in range(5):
                testbed.produce(topic, [f"{run}{partition}"], partition)
            read = {**reader(topic, tasks=tasks, until_end=True), "numTasks": tasks}
            values = self.start(chain(read, PRINT), "--state=state").ends().values
            self.assertCountEqual(values, [f"{run}{partition}" for partition in range(5)])

    def test_a_topic_may_be_added(self):
        first, second = self.topic(["a"], ["b"], ["c"]), self.topic(["d"])
        for topics, values in (first, "abc"), ([second, first], "d"), ([first, second], ""):
            run = self.start(chain(reader(topics, tasks=2, until_end=True), PRINT), "--state=state")
            self.assertCountEqual(run.ends().values, values)

    def test_a_partition_that_ends_behind_the_others_has_no_late_rows_in_the_next_run(self):
        topic = self.topic(stamped(100, 200), stamped(50_000, 50_100, 60_000, 60_100))
        topology = chain(reader(topic, until_end=True), *SECONDS)
        self.start(topology, "--state=state").ends()
        testbed.produce(topic, stamped(300), 0)
        run = self.start(topology, "--state=state").ends()
        self.assertEqual((run.rows[0], run.err), (["0", "1000", "3"], ""))

    def test_until_end_reads_what_has_come_since(self):
        topic = self.topic(["a", "a"])
        topology = chain(reader(topic, until_end=True), node("count", "counter", by="value"))
        self.assertEqual(self.start(topology, "--state=state").ends().rows, [["a", "2"]])
        testbed.produce(topic, ["a"])
        self.assertEqual(self.start(topology, "--state=state").ends().rows, [["a", "3"]])

    def test_without_state_a_file_keeps_the_rows_of_what_is_committed(self):
        topic = self.topic(["a"])
        topology = chain(
            reader(topic, until_end=True, group=self.group), node("print", "printer", path="out.csv")
        )
        self.start(topology).ends()
        testbed.produce(topic, ["b"])
        self.start(topology).ends()
        self.assertEqual(
            (self.folder / "out.csv").read_text().split(), ["value,key,partition,offset", "a,,0,0", "b,,0,1"]
        )

    def test_another_topic_is_refused(self):
        topic = self.topic(["a", "b"])
        self.checkpoint(topic, ["a", "b"])
        other = self.start(chain(reader(self.topic(["a", "b"])), PRINT), "--state=state")
        self.assertNotEqual(other.process.wait(PATIENCE_S), 0)
        self.assertIn(f'"read" no longer reads the topic "{topic}"', other.err)
        kafka_requests.delete_topic(topic)
        testbed.create_topic(topic, 1)
        anew = self.start(chain(reader(topic), PRINT), "--state=state").ends(1)
        self.assertIn(f"{topic}/0: it was read up to offset 2 but now ends at 0", anew.err)
        testbed.produce(topic, ["a", "b", "c"])
        longer = self.start(chain(reader(topic), PRINT), "--state=state").ends(1)
        self.assertIn("made anew; to read it as a new one, use --reset read", longer.err)
        self.assertEqual(longer.out, "")

    def test_the_sample(self):
        posts, trending = self.topic([], [], []), self.topic()
        tags = [(1000, "#storm #rain"), (2000, "#Storm"), (16_000, "#sun")]
        for partition in range(3):
            testbed.produce(posts, [json.dumps({"ts": ts, "text": text}) for ts, text in tags], partition)
        testbed.produce(posts, ["not JSON"], 0)
        sets = [
            f"read.options.topic={posts}",
            f"write.options.topic={trending}",
            f"read.options.group={self.group}",
        ]
        sets += [f"{component}.options.brokers={testbed.BROKERS}" for component in ("read", "write")]
        sample = daemons.ROOT / "topologies/kafka-trending.yaml"
        run = self.command(sample, "--state=state", *(f"--set={one}" for one in sets))
        run.until(lambda: committed(self.group, posts, 3) == [4, 3, 3] and testbed.consume(trending))
        self.assertEqual(json.loads(run.stop().out)["record"], "not JSON")
        window = {"window_start": -295_000, "window_end": 5000}
        ranks = [{"tag": "#storm", "count": 6, "rank": 1}, {"tag": "#rain", "count": 3, "rank": 2}]
        self.assertEqual([json.loads(row) for row in testbed.consume(trending)], [window | r for r in ranks])
