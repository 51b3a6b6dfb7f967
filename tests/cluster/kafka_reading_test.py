"""What kafka-reader emits, and how its partitions close windows, against a real broker."""

import json
import subprocess

import testbed
from builders import chain, node
from kafka_requests import committed
from kafka_runs import PRINT, SECONDS, KafkaTest, numbers, produce_bytes, reader, stamped


class Reading(KafkaTest):
    def test_tasks_share_the_partitions_and_keep_their_order(self):
        partitions = [numbers(0, 3000), [], numbers(3000, 3500), ["雷"]]
        topic = self.topic(*partitions)
        for tasks, shares in (1, [3501]), (3, [3001, 0, 500]), (5, [3000, 0, 500, 1, 0]):
            rows = self.read(topic, "--stats-json=stats.json", tasks=tasks).ends().rows
            for partition, values in enumerate(partitions):
                expected = [[value, "", str(partition), str(offset)] for offset, value in enumerate(values)]
                self.assertEqual([row for row in rows if row[2] == str(partition)], expected)
            self.assertEqual([task["emitted"] for task in self.stats("read")["tasks"]], shares)

    def test_keys_and_values_stay_as_they_are(self):
        topic = self.topic()
        produce_bytes(topic, b'007:\xef\xbb\xbfmarked|:|no key|k:{\n "a": 1\n}|', "-K:", "-D|")
        lines = self.read(topic, "--format=json").ends().out.splitlines()
        pairs = [(row["key"], row["value"]) for row in map(json.loads, lines)]
        self.assertEqual(pairs, [("007", "marked"), ("", ""), (None, "no key"), ("k", '{\n "a": 1\n}')])
        parse = node("parse", "json-parser", fields=["a"])
        run = self.start(chain(reader(topic, until_end=True), parse, PRINT), "--on-error=skip").ends()
        self.assertEqual(run.values, ["1"])
        self.assertIn(f"skipping {topic}/0:0: ", run.err)

    def test_keys_and_values_are_the_numbers_that_they_spell(self):
        topic = self.topic()
        produce_bytes(topic, b"9:100\n100:25\n25:9\n", "-K:")
        most = node("most", "aggregate", compute={"key": "max(key)", "value": "max(value)"})
        run = self.start(chain(reader(topic, until_end=True), most, PRINT)).ends()
        self.assertEqual(run.rows, [["100", "100"]])

    def test_only_an_endless_reader_is_warned_of_before_a_total(self):
        for until_end in False, True:
            topology = chain(reader("posts", until_end=until_end), node("count", "counter"), PRINT)
            warnings = self.start(topology, command="check").ends().err
            self.assertEqual('"read" never ends' in warnings, not until_end)

    def test_compressed_messages_and_the_markers_of_transactions(self):
        topic = self.topic()
        codecs = ["gzip", "snappy", "lz4", "zstd"]
        for codec in codecs:
            produce_bytes(topic, f"{codec * 100}\n".encode(), "-z", codec)
        produce_bytes(topic, b"last\n", f"-Xtransactional.id={self.group}")
        testbed.wait_for("the transaction", lambda: "last" in testbed.consume(topic))
        self.assertEqual(
            self.read(topic, group=self.group).ends().values, [c * 100 for c in codecs] + ["last"]
        )
        self.assertEqual(committed(self.group, topic), [6])

    def test_until_end_waits_for_a_transaction_that_is_open(self):
        topic = self.topic(["before"])
        command = ["kcat", "-b", testbed.BROKERS, "-t", topic, "-P", f"-Xtransactional.id={self.group}"]
        producer = self.enterContext(
            subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL)
        )
        # More than kcat reads at once.
        inside = numbers(100_000, 101_000)
        producer.stdin.write("".join(f"{line}\n" for line in inside).encode())
        producer.stdin.flush()
        uncommitted = ["-C", "-t", topic, "-e", "-q", "-Xisolation.level=read_uncommitted"]
        testbed.wait_for("the transaction", lambda: inside[0] in testbed.kcat(*uncommitted))
        testbed.produce(topic, ["behind"])
        run = self.read(topic)
        run.until(lambda: f"waiting for the transaction that is open at {topic}/0:1" in run.err)
        producer.stdin.close()
        values = run.ends().values
        self.assertEqual(values, ["before", *inside[: len(values) - 2], "behind"])

    def test_bad_records_have_their_place(self):
        topic = self.topic(["good"])
        produce_bytes(topic, b"k:caf\xe9\ngone:\n\xff\x01:binary key\nk:also good\n", "-K:", "-Z")
        self.assertIn(f"{topic}/0:1: not valid utf-8", self.read(topic, group=self.group).ends(1).err)
        self.assertLessEqual(committed(self.group, topic), [1])
        run = self.read(topic, "--on-error=skip", key_format="hex").ends()
        self.assertEqual(
            [row[:2] for row in run.rows],
            [["good", ""], ["", "676f6e65"], ["binary key", "ff01"], ["also good", "6b"]],
        )
        self.assertIn("skipped 1 bad record", run.err)
        topology = chain(reader(topic, until_end=True), PRINT)
        topology["streams"][0]["grouping"] = {"type": "shuffle", "streamId": "errors"}
        errors = [row[1].split(": ")[:2] for row in self.start(topology).ends().rows if len(row) == 2]
        causes = {1: "not valid utf-8", 3: "the key is not valid utf-8"}
        self.assertEqual(errors, [[f"{topic}/0:{offset}", cause] for offset, cause in causes.items()])

    def test_lag_is_the_backlog(self):
        topic = self.topic(numbers(0, 3000), numbers(0, 2000))
        held = chain(reader(topic, tasks=2, after="1h"), PRINT)
        self.start(held, "--duration=1s", "--stats-interval=100ms", "--stats-json=stats.json").ends()
        self.assertEqual(self.stats("read")["peak_backlog"], 5000)

    def test_a_partition_that_is_added_is_read_from_its_start(self):
        topic = self.topic(["old"])
        run = self.start(chain(reader(topic, tasks=2), PRINT))
        run.until(lambda: run.values == ["old"])
        testbed.grow_topic(topic, 3)
        testbed.produce(topic, ["one"], 1)
        testbed.produce(topic, ["two"], 2)
        run.until(lambda: sorted(run.values) == ["old", "one", "two"])
        self.assertEqual(run.stop().err, "")


class Windows(KafkaTest):
    def test_the_slowest_partition_decides(self):
        ahead, behind = stamped(*range(50_000, 60_000)), stamped(*range(10_000))
        run = self.start(chain(reader(self.topic(ahead, behind, ahead), until_end=True), *SECONDS)).ends()
        self.assertEqual([row[2] for row in run.rows], ["1000"] * 10 + ["2000"] * 10)
        self.assertEqual(run.err, "")

    def test_an_idle_partition_stalls_no_window(self):
        topic = self.topic(stamped(100, 200, 1500), [], stamped(300))
        idle = "--set=count.options.window.idle=1s"
        runs = [self.start(chain(reader(topic, tasks=tasks), *SECONDS), idle) for tasks in (1, 4)]
        for run in runs:
            run.until(lambda run=run: run.rows == [["0", "1000", "3"]])

    def test_a_task_with_no_partition_is_not_waited_for(self):
        run = self.start(chain(reader(self.topic(stamped(100, 1500)), tasks=3), *SECONDS))
        run.until(lambda: run.rows == [["0", "1000", "1"]])
