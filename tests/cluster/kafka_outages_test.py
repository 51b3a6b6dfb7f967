"""Outages, stale answers and missing topics, against a real broker."""

import json
import socket

import daemons
import kafka_requests
import testbed
from builders import chain, node
from kafka_requests import committed
from kafka_runs import PRINT, KafkaTest, reader, writer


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
