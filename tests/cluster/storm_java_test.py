"""Users' own Java classes: here, under `submit`, and as a topology of Storm's own."""

import json
import re
import shlex
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "java"))

import daemons
import testbed
from example_jar import example_jar, sentences, shop_results, shop_topology
from submissions import SubmittingTest

KAFKA_SPOUT = """
components:
  - id: builder
    className: org.apache.storm.kafka.spout.KafkaSpoutConfig$Builder
    constructorArgs: ["${brokers}", ["${topic}"]]
    configMethods:
      - {name: setProp, args: [group.id, "${topic}"]}
      - name: setProp
        args: [key.deserializer, &text org.apache.kafka.common.serialization.StringDeserializer]
      - {name: setProp, args: [value.deserializer, *text]}
  - {id: settings, className: org.apache.storm.kafka.spout.KafkaSpoutConfig, constructorArgs: [ref: builder]}
spouts:
  - {id: read, className: org.apache.storm.kafka.spout.KafkaSpout, constructorArgs: [ref: settings]}
bolts:
  - {id: count, type: counter, options: {by: value, running: true}}
streams:
  - {from: read, to: count}
"""


class JavaTest(SubmittingTest):
    def submit_shop(self, *arguments):
        self.addCleanup(testbed.kill_topology, self.name)
        testbed.storm_jar(example_jar(), "example.Shop", self.name, str(self.folder), *arguments)

    def test_the_rows_are_those_of_storm(self):
        here = self.folder / "here"
        here.mkdir()
        for name in "text", "here/text":
            self.write(name, sentences(300))
        self.submit_shop()
        topology = self.write("shop.yaml", [json.dumps(shop_topology(here))])
        self.finish(self.start(topology, f"--classpath={example_jar()}"))
        self.assertTrue(all(shop_results(here)))
        testbed.wait_for("the same rows from Storm", lambda: shop_results(self.folder) == shop_results(here))

    def test_classes_are_shipped_by_submit(self):
        topology = {
            "spouts": [{"id": "read", "type": "line-reader"}],
            "bolts": [{"id": "split", "className": "example.Split"}, {"id": "count", "type": "counter"}],
        }
        arguments = [self.save(topology), self.write("text", sentences(3000)), f"--classpath={example_jar()}"]
        expected, _ = self.finish(self.start(*arguments))
        self.assertCountEqual(self.finish(self.submit(*arguments, "--wait"))[0], expected)

    def test_storms_kafka_spout_feeds_our_counter(self):
        jars = daemons.FOLDER / "kafka-spout"
        daemons.fetch_jars("kafka-spout", jars)
        testbed.create_topic(self.name)
        testbed.produce(self.name, ["a", "b", "a"])
        names = self.write("names", [f"brokers={testbed.BROKERS}", f"topic={self.name}"])
        run = self.start(
            self.write("t.yaml", [KAFKA_SPOUT]),
            f"--classpath={jars}/*",
            f"--properties={names}",
            "--duration=4m",
        )
        rows = [run.stdout.readline() for _ in range(3)]
        run.terminate()
        self.finish(run, status=143)
        self.assertEqual(rows, ["a\t1\n", "b\t1\n", "a\t2\n"])

    def advice_once(self, executors):
        """When this many executors have been counted for a while."""

        def advise():
            testbed.storm_jar(example_jar(), "example.RestReplies", self.name, str(self.folder / "ui.json"))
            counted = json.loads((self.folder / "ui.json").read_text())[-1]["executorStats"]
            if len(counted) != executors or min(each["uptimeSeconds"] for each in counted) < 12:
                return None
            return "\n".join(self.finish(self.start("advise", "--from-storm=ui.json", "--rate=150"))[0])

        return testbed.wait_for("the figures", advise)

    def test_an_overloaded_topology_keeps_up_after_the_printed_command(self):
        self.submit_shop("overloaded")
        advice = self.advice_once(executors=1)
        command = re.search(r"storm (rebalance .* -e call=(\d+))", advice)
        self.assertTrue(command, advice)
        testbed.storm(*shlex.split(command[1]), "--wait", "0")
        advice = self.advice_once(executors=int(command[2]))
        self.assertNotIn("held back", advice)
        self.assertGreater(float(re.findall(r"have emitted ([\d.]+) tuples", advice)[0]), 100)
