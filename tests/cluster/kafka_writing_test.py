"""kafka-writer, and the commands that must neither write nor commit, against a real broker."""

import json
import random

import testbed
from builders import chain, node
from kafka_requests import committed
from kafka_runs import KafkaTest, numbers, reader, writer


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


class DryRuns(KafkaTest):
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
