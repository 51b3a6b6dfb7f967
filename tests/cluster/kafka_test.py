"""kafka-reader and kafka-writer against a real broker."""

import json
import random
import socket
import subprocess
import time
from collections import Counter
from pathlib import Path

import daemons
import kafka_requests
import testbed
from builders import chain, node
from kafka_requests import committed
from kafka_runs import PATIENCE_S, PRINT, SECONDS, KafkaTest, numbers, produce_bytes, reader, stamped, writer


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
        kafka_requests.grow_topic(topic, 3)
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
        kafka_requests.grow_topic(topic, 2)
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
        kafka_requests.create_topic(topic, 1)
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


class Writing(KafkaTest):
    def test_a_row_is_an_object_and_its_key_is_text(self):
        topic = self.topic()
        rows = [[7, 'a "b"\né', 1.5], [None, "007", True], ["", None, 0]]
        self.start(
            chain(node("load", "values", fields=["k", "a", "b"], rows=rows), writer(topic, key="k"))
        ).ends()
        messages = map(json.loads, testbed.kcat("-C", "-t", topic, "-e", "-q", "-J").splitlines())
        written = [(message["key"], json.loads(message["payload"])) for message in messages]
        objects = [dict(zip("kab", row, strict=True)) for row in rows]
        self.assertEqual(written, list(zip(["7", None, ""], objects, strict=True)))

    def test_a_key_keeps_its_order_and_goes_where_java_puts_it(self):
        topic = self.topic([], [], [])
        small_queue = {"queue.buffering.max.messages": 500}
        load = node("load", "generator", count=20_000, keys=20)
        self.start(chain(load, writer(topic, key="key", properties=small_queue))).ends()
        same_keys = "".join(f"k{key}:end\n" for key in range(20))
        testbed.kcat("-P", "-t", topic, "-K:", "-Xpartitioner=murmur2", stdin=same_keys)
        places = {}
        for line in testbed.kcat("-C", "-t", topic, "-e", "-q", "-f", r"%k %p %s\n").splitlines():
            key, partition, value = line.split()
            places.setdefault((key, partition), []).append(
                20_000 if value == "end" else json.loads(value)["seq"]
            )
        self.assertEqual(len(places), 20)
        self.assertTrue(all(seqs == sorted(seqs) for seqs in places.values()))
        self.assertEqual(sorted(seq for seqs in places.values() for seq in seqs[:-1]), list(range(20_000)))

    def test_a_row_too_large_is_a_bad_record(self):
        source, topic = self.topic(["small", "x" * 2000, "last"]), self.topic()
        topology = chain(
            reader(source, until_end=True), writer(topic, properties={"message.max.bytes": 1000})
        )
        err = self.start(topology, "--on-error=skip").ends().err
        self.assertRegex(err, rf"{source}/0:1: a message of 20\d\d bytes is too large")
        self.assertEqual([json.loads(row)["value"] for row in testbed.consume(topic)], ["small", "last"])

    def test_a_topic_with_a_small_limit_takes_all_that_fits(self):
        topic = self.topic(config={"max.message.bytes": "500"})
        for properties in {}, {"batch.size": 100_000}:
            self.start(
                chain(node("load", "generator", count=1000), writer(topic, properties=properties))
            ).ends()
        self.assertEqual([json.loads(row)["seq"] for row in testbed.consume(topic)], [*range(1000)] * 2)
        edge = node("load", "values", fields=["a"], rows=[["x" * size] for size in (422, 423, 1)])
        run = self.start(chain(edge, writer(topic)), "--on-error=skip").ends()
        self.assertIn("a message of 431 bytes is too large", run.err)
        self.assertEqual([len(row) for row in testbed.consume(topic)[2000:]], [430, 9])

    def test_what_the_broker_refuses_fails_the_run_and_is_not_committed(self):
        source = self.topic([random.Random(1).randbytes(5000).hex()])
        topic = self.topic(config={"max.message.bytes": "1000"})
        read = reader(source, group=self.group, until_end=True)
        run = self.start(chain(read, writer(topic, properties={"compression.type": "lz4"}))).ends(1)
        self.assertIn(
            f'"write" cannot deliver its rows to the topic "{topic}": Broker: Message size', run.err
        )
        self.assertLessEqual(committed(self.group, source), [0])


class Rehearsals(KafkaTest):
    def test_advise_sizes_for_the_backlog_and_not_for_the_rate_reached(self):
        source = self.topic(numbers(0, 50000))
        topology = chain(reader(source, start="earliest"), {**node("slow", "work"), "cost": "2ms"})
        topology["config"] = {"topology.executor.receive.buffer.size": 100}
        advice = self.start(topology, "--duration=3s", "--json", command="advise").ends()
        # One executor was saturated, so the rate that it reached takes two.
        self.assertGreater(json.loads(advice.out)["parallelism"]["slow"], 8)

    def test_advise_test_and_simulate_neither_write_nor_commit(self):
        source, topic = self.topic(numbers(0, 100)), self.topic()
        topology = chain(reader(source, group=self.group, until_end=True, start="latest"), writer(topic))
        self.start(topology, command="advise").ends()
        earliest = "--set=read.options.start=earliest"
        self.start(topology, earliest, "--stats-json=stats.json", command="advise").ends()
        self.assertEqual(self.stats("write")["executed"], 100)
        (self.folder / "copy.yaml").write_text(json.dumps(topology))
        case = {
            "name": "copies",
            "topology": "copy.yaml",
            "args": [earliest],
            "stats": {"write.executed": 100},
        }
        (self.folder / "copy.test.yaml").write_text(json.dumps({"cases": [case]}))
        self.command("test", "copy.test.yaml").ends()
        simulated = self.start(
            chain(node("load", "generator", count=5), writer(topic)), command="simulate"
        ).ends()
        self.assertIn("a simulation writes nothing to the topic", simulated.err)
        self.assertEqual((committed(self.group, source), testbed.consume(topic)), ([-1], []))

    def test_the_examples_run(self):
        sets = {"brokers": testbed.BROKERS, "topic": self.topic()}
        for operator, component, more in (
            ("kafka-writer", "write", {}),
            ("kafka-reader", "read", {"group": self.group, "until-end": "true"}),
        ):
            help_text = self.command("operators", operator).ends().out
            (self.folder / "example.yaml").write_text(help_text[help_text.index("spouts:") :])
            options = [f"--set={component}.options.{name}={value}" for name, value in (sets | more).items()]
            run = self.command("example.yaml", *options).ends()
        self.assertEqual(len(run.rows), 1000)


class Security(KafkaTest):
    def secure(self, make, topic, **options):
        login = {**testbed.LOGIN, "sasl.password": "${ENV-PASSWORD}"}
        return make(topic, testbed.SECURE_BROKERS, properties=login, **options)

    def test_a_login_works_and_its_password_is_written_nowhere(self):
        password = testbed.LOGIN["sasl.password"]
        source, topic = self.topic(["a"]), self.topic()
        topology = chain(self.secure(reader, source, until_end=True), self.secure(writer, topic))
        views = ["--stats", "--stats-json=stats.json", "--report=report.html"]
        self.start(topology, "--state=state", *views, PASSWORD=password).ends()
        load = node("load", "generator", phases=[{"rate": 2000, "for": "1s"}])
        to_size = chain(load, {**self.secure(writer, topic), "cost": "1ms"})
        self.start(to_size, "--simulate", "--write=tuned.yaml", command="advise", PASSWORD=password).ends()
        self.command("graph", "tuned.yaml", PASSWORD=password).ends()
        self.command("tuned.yaml", PASSWORD=password).ends()
        self.assertEqual(len(testbed.consume(topic)), 2001)
        for file in filter(Path.is_file, self.folder.rglob("*")):
            self.assertNotIn(password.encode(), file.read_bytes(), file)

    def test_a_failed_login_is_named(self):
        topology = chain(self.secure(reader, self.topic()), PRINT)
        authority = "--set=read.options.properties.ssl.ca.location="
        wrong = self.start(topology, PASSWORD="not-the-password")
        untrusted = self.start(topology, authority + "probe", PASSWORD="unsent")
        no_file = self.start(topology, authority + "no.pem", PASSWORD="unsent")
        self.assertIn(f"cannot log in to Kafka at {testbed.SECURE_BROKERS}", wrong.ends(1).err)
        self.assertNotIn("not-the-password", wrong.err)
        self.assertIn("certificate verify failed", untrusted.ends(1).err)
        self.assertIn("ssl.ca.location", no_file.ends(1).err)


class Faults(KafkaTest):
    def test_an_unreachable_broker_or_unknown_topic_is_named(self):
        refusing = self.enterContext(socket.socket())
        refusing.bind((daemons.HOST, 0))
        silent = self.enterContext(socket.create_server((daemons.HOST, 0)))
        closed, mute = (f"{daemons.HOST}:{end.getsockname()[1]}" for end in (refusing, silent))
        faults = {
            testbed.BROKERS: f'there is no topic "absent" at {testbed.BROKERS}',
            closed: f"cannot reach Kafka at {closed}: .*Connection refused",
            mute: f"cannot reach Kafka at {mute}: ",
        }
        load = node("load", "generator", count=1)
        runs = [
            (self.start(topology), message)
            for brokers, message in faults.items()
            for topology in (
                chain(reader("absent", brokers, tasks=4), PRINT),
                chain(load, writer("absent", brokers)),
            )
        ]
        for run, message in runs:
            self.assertRegex(run.ends(1).err, message)

    def test_a_topic_that_is_deleted_fails_the_run(self):
        topic = self.topic(["a"])
        run = self.start(chain(reader(topic), PRINT))
        run.until(lambda: run.values == ["a"])
        kafka_requests.delete_topic(topic)
        self.assertIn(f'the topic "{topic}"', run.ends(1).err)

    def stale_stand_ins(self):
        """Topics whose metadata say that there is none, and that it has one partition."""
        return testbed.unique("topic"), self.topic()

    def test_a_stale_answer_ends_no_reader(self):
        for other in self.stale_stand_ins():
            topic, relay = self.topic(["a"], ["b"]), self.relay()
            relay.answer_stale(topic, other)
            at_once = {"topic.metadata.propagation.max.ms": 0}
            run = self.start(chain(reader(topic, relay.brokers, properties=at_once), PRINT))
            run.until(lambda run=run: sorted(run.values) == ["a", "b"])
            relay.answer_stale(topic, other)
            run.until(lambda relay=relay: relay.swaps_left == 0)
            testbed.produce(topic, ["c"], 1)
            run.until(lambda run=run: sorted(run.values) == ["a", "b", "c"])
            run.stop()

    def test_a_stale_answer_ends_no_writer(self):
        for other in self.stale_stand_ins():
            topic, relay = self.topic([], []), self.relay()
            load = node("load", "generator", phases=[{"rate": 2000, "for": "1h"}], keys=8)
            often = {"topic.metadata.propagation.max.ms": 0, "topic.metadata.refresh.interval.ms": 500}
            write = writer(topic, relay.brokers, key="key", properties=often)
            run = self.start(chain(load, write), "--stats-json=stats.json")
            run.until(lambda topic=topic: testbed.kcat("-C", "-t", topic, "-q", "-c1"))
            relay.answer_stale(topic, other)
            run.until(lambda relay=relay: relay.swaps_left == 0)
            testbed.kcat("-C", "-t", topic, "-q", "-oend", "-c2000")
            run.stop()
            written = [json.loads(row)["seq"] for row in testbed.consume(topic)]
            self.assertEqual(sorted(written), list(range(self.stats("load")["emitted"])))

    def test_a_topic_that_is_deleted_fails_a_writer(self):
        topic = self.topic()
        load = node("load", "generator", phases=[{"rate": 100, "for": "1h"}])
        run = self.start(chain(load, writer(topic, properties={"topic.metadata.propagation.max.ms": 0})))
        run.until(lambda: testbed.kcat("-C", "-t", topic, "-q", "-c1"))
        kafka_requests.delete_topic(topic)
        self.assertIn(f'cannot deliver its rows to the topic "{topic}"', run.ends(1).err)

    def check_outage(self, brokers, begin, end):
        """One run writes all the while, and another reads it."""
        topic = self.topic([], [], [])
        load = node("load", "generator", phases=[{"rate": 500, "for": "1h"}])
        writing = self.start(chain(load, writer(topic, brokers, key="key")), "--stats-json=stats.json")
        parse = node("parse", "json-parser", fields=["seq"])
        reading = self.start(chain(reader(topic, brokers, tasks=2, group=self.group), parse, PRINT))
        reading.until(lambda: reading.rows)
        begin()
        try:
            for run in writing, reading:
                run.until(lambda run=run: f'waiting for the topic "{topic}"' in run.err)
        finally:
            end()
        for run in writing, reading:
            run.until(lambda run=run: f'the topic "{topic}" is back' in run.err)
        writing.stop()
        written = self.stats("load")["emitted"]
        reading.until(lambda: sum(committed(self.group, topic, 3)) == written)
        self.assertEqual(sorted(map(int, reading.stop().values)), list(range(written)))

    def test_a_cut_network_loses_and_repeats_nothing(self):
        relay = self.relay()
        self.check_outage(relay.brokers, relay.cut, relay.mend)

    def test_a_broker_restart_loses_and_repeats_nothing(self):
        self.check_outage(testbed.BROKERS, testbed.stop_broker, testbed.start_broker)
