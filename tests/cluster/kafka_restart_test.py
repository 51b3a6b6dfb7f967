"""Runs without --state that go on from a group's offsets: windows are written whole, and no row is lost."""

import json
import random
import sys
from collections import Counter

import daemons
import kafka_requests
import testbed
from builders import chain, node
from kafka_requests import committed
from kafka_runs import PRINT, KafkaTest, reader, stamped

sys.path.append(str(daemons.ROOT / "tests/process"))
import mock_storm

TUMBLING = {"length": "1s", "time": "ts", "lag": "0s"}
SLIDING = {**TUMBLING, "length": "3s", "slide": "1s"}
RUNNING = {"slide": "1s", "time": "ts", "lag": "0s"}
PARSE = node("parse", "json-parser", 2, field="value", fields=["ts"])


def counts(run):
    return [tuple(map(int, row)) for row in run.rows]


class RestartTest(KafkaTest):
    def counting(self, topic, window, tasks=1, **options):
        read = reader(topic, group=self.group, tasks=tasks, **options)
        return chain(read, PARSE, node("count", "aggregate", compute={"n": "count()"}, window=window), PRINT)

    def add(self, topic, *times, partition=0):
        testbed.produce(topic, stamped(*times), partition)

    def to_the_end(self, topic, window=TUMBLING, **options):
        return self.start(self.counting(topic, window, until_end=True, **options)).ends()


class HereAndSubmitted:
    def test_a_window_that_was_open_comes_again_whole(self):
        topic = self.topic(stamped(500, *range(1000, 1300)))
        self.assertEqual(counts(self.to_the_end(topic)), [(0, 1000, 1), (1000, 2000, 300)])
        self.assertEqual(committed(self.group, topic), [301])
        self.add(topic, *range(1300, 1320))
        self.assertEqual(counts(self.to_the_end(topic)), [(1000, 2000, 320)])

    def test_short_runs_leave_closed_windows_behind(self):
        topic = self.topic()
        for second in range(4):
            self.add(topic, second * 1000, second * 1000 + 1)
            topology = self.counting(topic, TUMBLING, until_end=True)
            run = self.start(topology, "--stats-json=stats.json").ends()
        self.assertEqual(counts(run), [(2000, 3000, 2), (3000, 4000, 2)])
        self.assertEqual(self.stats("read")["emitted"], 4)

    def test_a_sliding_window_has_the_rows_of_those_that_are_written(self):
        topic = self.topic(stamped(100, 1100, 2100))
        self.to_the_end(topic, SLIDING)
        self.add(topic, 2200)
        self.assertEqual(
            counts(self.to_the_end(topic, SLIDING)), [(0, 3000, 4), (1000, 4000, 3), (2000, 5000, 2)]
        )

    def test_running_totals_start_anew_behind_the_last_closed_window(self):
        topic = self.topic(stamped(100, 1100, 1200))
        self.assertEqual(counts(self.to_the_end(topic, RUNNING)), [(0, 1000, 1), (0, 2000, 3)])
        self.add(topic, 1300, 2100)
        self.assertEqual(counts(self.to_the_end(topic, RUNNING)), [(1000, 2000, 3), (1000, 3000, 4)])

    def test_a_new_row_of_a_written_window_is_late(self):
        for combine in False, True:
            topic = self.topic(stamped(100, 200, 1100))
            topology = self.counting(topic, TUMBLING, until_end=True)
            topology["streams"][1]["combine"] = combine
            self.start(topology).ends()
            self.add(topic, 300, 1200)
            run = self.start(topology, "--stats-json=stats.json").ends()
            self.assertEqual((counts(run), self.stats("count")["late"]), ([(1000, 2000, 2)], 1))

    def test_the_partition_that_ended_earliest_keeps_its_windows_open(self):
        topic = self.topic(stamped(100, 1100), stamped(200, 5000), [])
        self.to_the_end(topic, tasks=2)
        self.add(topic, 300, 1200, partition=2)
        run = self.to_the_end(topic, tasks=4)
        self.assertEqual(counts(run), [(0, 1000, 3), (1000, 2000, 2), (5000, 6000, 1)])

    def test_a_stop_closes_nothing_for_good(self):
        topic = self.topic(stamped(100, 1100), stamped(200, 1200, 5000))
        run = self.start(self.counting(topic, TUMBLING, tasks=2), "--duration=3s").ends()
        self.assertEqual(counts(run), [(0, 1000, 2), (1000, 2000, 2), (5000, 6000, 1)])
        self.add(topic, 1300)
        run = self.start(self.counting(topic, TUMBLING), "--duration=3s").ends()
        self.assertEqual(counts(run), [(1000, 2000, 3), (5000, 6000, 1)])

    def test_a_run_that_is_stopped_before_it_has_caught_up_writes_no_open_window(self):
        topic = self.topic(stamped(*[100] * 20_000))
        self.assertEqual(counts(self.to_the_end(topic)), [(0, 1000, 20_000)])
        topology = self.counting(topic, TUMBLING)
        slow = {**node("slow", "work"), "cost": "1ms"}
        topology = chain(*topology["spouts"], slow, *topology["bolts"])
        topology["config"] = {"storm-run.batch.size": 16, "topology.max.spout.pending": 64}
        run = self.start(topology, "--duration=1s").ends()
        self.assertEqual(counts(run), [])
        self.assertIn("leaves its open windows to the next run", run.err)
        self.add(topic, 200)
        self.assertEqual(counts(self.to_the_end(topic)), [(0, 1000, 20_001)])

    def check_interruptions(self, window, seed):
        """Ranks keys by window while messages come out of order, and ends the runs in any way."""
        seeded = random.Random(seed)
        topic = self.topic([], [], [])
        messages, written = [], []

        def topology(**options):
            made = chain(
                reader(topic, group=self.group, tasks=seeded.randint(1, 4), **options),
                node("parse", "json-parser", 2, field="value", fields=["ts", "key"]),
                node("count", "counter", 2, by="key", window={**window, "lag": "700ms"}),
                node("rank", "ranker", top=10),
                PRINT,
            )
            made["streams"][1]["combine"] = seeded.random() < 0.5
            return made

        def feed():
            for partition in range(3):
                now = len(messages) // 30 * 600
                more = [{"ts": now + seeded.randrange(600), "key": seeded.choice("abc")} for _ in range(10)]
                testbed.produce(topic, map(json.dumps, more), partition)
                messages.extend(more)

        def truth(start, end, key):
            return sum(start <= one["ts"] < end and one["key"] == key for one in messages)

        for _ in range(3):
            before = sum(committed(self.group, topic, 3))
            run = self.start(topology())
            run.until(lambda before=before: feed() or sum(committed(self.group, topic, 3)) > max(before, 0))
            feed()
            self.interrupt(run, seeded)
            written += run.rows
        written += self.start(topology(until_end=True)).ends().rows
        latest = Counter()
        for start, end, key, count in written:
            self.assertGreaterEqual(int(count), latest[int(start), int(end), key], (start, end, key))
            latest[int(start), int(end), key] = int(count)
        length = int(window["length"][0]) * 1000
        ends = range(1000, max(one["ts"] for one in messages) + length + 1, 1000)
        expected = {(end - length, end, key): truth(end - length, end, key) for end in ends for key in "abc"}
        self.assertEqual(latest, +Counter(expected))

    def test_tumbling_windows_are_whole_however_the_runs_end(self):
        self.check_interruptions(TUMBLING, seed=1)

    def test_sliding_windows_are_whole_however_the_runs_end(self):
        self.check_interruptions(SLIDING, seed=2)


class OnOneMachine(HereAndSubmitted, RestartTest):
    def interrupt(self, run, seeded):
        seeded.choice([run.kill, run.kill, run.stop])()

    def test_a_window_by_the_clock_comes_again_whole_while_it_is_open(self):
        topic, century = self.topic(stamped(*range(300))), {"length": "876000h"}
        self.assertEqual(counts(self.to_the_end(topic, century))[0][2], 300)
        self.add(topic, *range(20))
        self.assertEqual(counts(self.to_the_end(topic, century))[0][2], 320)

    def test_its_rows_are_not_read_again_once_the_clock_has_passed_it(self):
        topic, instant = self.topic(stamped(*range(300))), {"length": "1ms"}
        self.to_the_end(topic, instant)
        self.add(topic, *range(20))
        self.assertEqual(sum(row[2] for row in counts(self.to_the_end(topic, instant))), 20)

    def test_windows_without_lag_are_written_anew_until_retention_takes_their_rows(self):
        topic, exact = self.topic(stamped(100, 1100)), {"length": "1s", "time": "ts"}
        self.to_the_end(topic, exact)
        self.add(topic, 200, 2100)
        self.assertEqual(
            counts(self.to_the_end(topic, exact)), [(0, 1000, 2), (1000, 2000, 1), (2000, 3000, 1)]
        )
        kafka_requests.delete_records(topic, before=1)
        self.assertEqual(counts(self.to_the_end(topic, exact)), [(2000, 3000, 1)])

    def test_windows_without_lag_hold_the_commit_back(self):
        topic = self.topic(stamped(100, 1100))
        topology = self.counting(topic, {"length": "1s", "time": "ts"})
        self.start(topology, "--checkpoint-interval=10ms", "--duration=1s").ends()
        self.add(topic, 200)
        run = self.start(topology, "--duration=1s").ends()
        self.assertEqual(counts(run), [(0, 1000, 2), (1000, 2000, 1)])

    def test_a_window_of_windows_is_whole(self):
        topic = self.topic(stamped(100, 1100, 2100))
        topology = self.counting(topic, TUMBLING, until_end=True)
        minutes = {"length": "1m", "time": "start"}
        topology = chain(
            *topology["spouts"],
            *topology["bolts"][:2],
            node("name", "map", set={"start": "window_start"}),
            node("sum", "aggregate", compute={"total": "sum(n)"}, window=minutes),
            PRINT,
        )
        self.assertEqual(counts(self.start(topology).ends()), [(0, 60_000, 3)])
        self.add(topic, 3100)
        self.assertEqual(counts(self.start(topology).ends()), [(0, 60_000, 4)])

    def test_a_join_of_two_topics_is_whole(self):
        topics = {side: self.topic(stamped(100, 1100)) for side in ("left", "right")}
        topology = {"spouts": [], "bolts": [], "streams": [{"from": "join", "to": "print"}]}
        for side, topic in topics.items():
            topology["spouts"].append(
                {**reader(topic, group=self.group, until_end=True), "id": f"{side}-topic"}
            )
            topology["bolts"].append(
                node(side, "json-parser", field="value", fields=["ts"], keep=["partition"])
            )
            topology["streams"] += [{"from": f"{side}-topic", "to": side}, {"from": side, "to": "join"}]
        inputs = [{"from": side, "key": "partition", "prefix": side} for side in topics]
        join = node("join", "co-group", inputs=inputs, window=TUMBLING, compute={"pairs": "count()"})
        topology["bolts"] += [join, PRINT]
        self.assertEqual(counts(self.start(topology).ends()), [(0, 1000, 0, 0, 1), (1000, 2000, 0, 0, 1)])
        self.add(topics["left"], 1200)
        self.assertEqual(counts(self.start(topology).ends()), [(1000, 2000, 0, 0, 2)])


class Submitted(HereAndSubmitted, RestartTest):
    """To the mock of Storm, which loses and repeats some tuples."""

    def setUp(self):
        super().setUp()
        mock_storm.install(self.program, self.folder)
        self.program = self.folder / "storm-run"

    def start(self, topology, *options):
        faults = json.dumps({"drop": 0.02, "repeat": 0.02})
        return super().start(
            topology,
            "--wait",
            "--checkpoint-interval=300ms",
            *options,
            command="submit",
            JAVA_HOME=str(self.folder),
            FAULTS=faults,
        )

    def interrupt(self, run, _seeded):
        run.stop()
