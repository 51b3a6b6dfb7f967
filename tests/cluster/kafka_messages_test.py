"""Whole messages, and several topics, against a real broker."""

import json
import subprocess

import kafka_requests
import testbed
from builders import chain, node
from kafka_runs import PATIENCE_S, PRINT, KafkaTest, produce_bytes, reader, writer

PARTS = {part: part for part in ("key", "value", "headers", "timestamp")}


def dump(topic):
    """With the lengths, which tell null from empty."""
    command = ["kcat", "-b", testbed.BROKERS, "-C", "-t", topic, "-e", "-q", "-f", r"%K %k %S %s %T %h\n"]
    return subprocess.run(command, check=True, capture_output=True, timeout=PATIENCE_S).stdout


class Messages(KafkaTest):
    def write(self, topic, rows, *options, **parts):
        load = node("load", "values", fields=list(parts), rows=rows)
        return self.start(chain(load, writer(topic, **parts)), *options)

    def test_every_part_passes_through_byte_for_byte(self):
        source = self.topic()
        headers = ["-Ha=1", b"-Hbinary=\xff\xfe", "-Ha=2", "-Hnull", "-Hempty="]
        produce_bytes(
            source, b"\xff\x00:" + bytes(range(11, 256)) + b"\nk:\xef\xbb\xbfmarked\n", "-K:", *headers
        )
        produce_bytes(source, b"tombstone:\nno key\n", "-K:", "-Z")
        produce_bytes(source, b":\n", "-K:")
        formats = {"key_format": "base64", "value_format": "base64"}
        for more, state in ({}, []), ({"exactly_once": True}, ["--state=state"]):
            copy = self.topic()
            read = reader(source, until_end=True, fields=list(PARTS), **formats)
            self.start(chain(read, writer(copy, **PARTS, **formats, **more)), *state).ends()
            testbed.wait_for("the copy", lambda copy=copy: dump(copy))
            self.assertEqual(dump(copy), dump(source))

    def test_fields_are_those_that_are_named(self):
        topic = self.topic()
        produce_bytes(topic, b"gone:\n", "-K:", "-Z", "-Htrace=old", "-Htrace=abc")
        read = reader(topic, until_end=True, fields=["topic", "value", "headers"])
        pick = node("pick", "map", set={"trace": "headers.trace"}, keep=["topic", "value"])
        row = json.loads(self.start(chain(read, pick, PRINT), "--format=json").ends().out)
        self.assertEqual(row, {"topic": topic, "value": None, "trace": "abc"})

    def test_a_start_may_be_a_time(self):
        topic = self.topic()
        rows = [["old", "2026-03-01T11:59:59Z"], ["new", "2026-03-01T12:00:00Z"]]
        self.write(topic, rows, value="value", timestamp="timestamp").ends()
        read = self.read(topic, start="2026-03-01T12:00:00Z", fields=["value", "timestamp"]).ends()
        self.assertEqual(read.rows, [["new", "1772366400000"]])
        self.assertEqual(self.read(topic, start="2026-03-02").ends().rows, [])

    def test_a_field_that_does_not_fit_its_part_is_a_bad_record(self):
        topic = self.topic()
        for part, more, cause in [
            ("value", ["--set=write.options.value-format=base64"], "not base64"),
            ("headers", [], "no map of headers"),
            ("timestamp", [], "no time since 1970"),
        ]:
            err = self.write(topic, [["what?"]], *more, **{part: part}).ends(1).err
            self.assertIn(f'row 1 of "load": "{part}" is "what?", which is {cause}', err)


class Topics(KafkaTest):
    def test_a_list_is_shared_among_the_tasks_and_committed(self):
        topics = [self.topic(["a"], ["b"]), self.topic(["c"])]
        rows = self.read(topics, tasks=3, group=self.group, fields=["value", "topic"]).ends().rows
        self.assertCountEqual(rows, [["a", topics[0]], ["b", topics[0]], ["c", topics[1]]])
        testbed.produce(topics[1], ["d"])
        self.assertEqual(self.read(topics, group=self.group).ends().values, ["d"])
        self.assertIn('there is no topic "absent"', self.read([*topics, "absent"]).ends(1).err)

    def test_a_pattern_may_not_match_what_is_written(self):
        loop = chain(reader({"pattern": "logs-.*"}), writer("logs-copy"))
        self.assertIn('"read" would read what "write" writes', self.start(loop, command="check").ends(2).err)

    def test_a_pattern_takes_up_new_topics_and_forgets_deleted_ones(self):
        def make(name, value):
            testbed.create_topic(self.group + name, 1)
            self.addCleanup(kafka_requests.delete_topic, self.group + name)
            testbed.produce(self.group + name, [value])

        topology = chain(reader({"pattern": self.group + r"-\d"}, tasks=2), PRINT)
        self.assertIn("has none of the topics that match", self.start(topology).ends(1).err)
        make("-1", "a")
        make("-1-other", "never")
        run = self.start(topology, "--state=state")
        run.until(lambda: run.values == ["a"])
        make("-2", "b")
        run.until(lambda: run.values == ["a", "b"])
        run.stop()
        kafka_requests.delete_topic(self.group + "-1")
        testbed.produce(self.group + "-2", ["c"])
        make("-3", "d")
        run = self.start(topology, "--state=state")
        run.until(lambda: sorted(run.values) == ["c", "d"])
        self.assertIn("is gone, so its offsets are forgotten", run.err)
