"""A user's own classes under --classpath."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "process"))

from example_jar import PROGRAM, example_jar, sentences, shop_results, shop_topology
from harness import PATIENCE_S, chain, node, wait_until

READ = node("read", "line-reader")
BY_WORD = {"type": "fields", "args": ["word"]}


def java(component, name, **keys):
    return {"id": component, "className": f"example.{name}", **keys}


def word_count(counter):
    topology = chain(READ, java("split", "Split", parallelism=2), {**counter, "parallelism": 3})
    topology["streams"][1]["grouping"] = BY_WORD
    return topology


def running_counts(lines, form):
    totals = Counter(word for line in lines for word in line.split())
    return sorted(form.format(word, n + 1) for word, total in totals.items() for n in range(total))


class ClassesTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def command(self, topology, *arguments, verb="run"):
        (self.folder / "t.yaml").write_text(json.dumps(topology, indent=1))
        return [PROGRAM, verb, "t.yaml", f"--classpath={example_jar()}", *arguments]

    def run_it(self, topology, *arguments, lines=(), status=0, verb="run", **variables):
        done = subprocess.run(
            self.command(topology, *arguments, verb=verb),
            input="".join(f"{line}\n" for line in lines),
            cwd=self.folder,
            env={**os.environ, **variables},
            capture_output=True,
            text=True,
            timeout=PATIENCE_S,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return sorted(done.stdout.splitlines()), done.stderr

    def test_a_java_counter_and_ours_give_the_same(self):
        lines = sentences(3000)
        for counter in java("count", "Count"), node("count", "counter", options={"running": True}):
            with self.subTest(counter):
                rows, _ = self.run_it(word_count(counter), "--stats-json=stats.json", lines=lines)
                self.assertEqual(rows, running_counts(lines, "{}\t{}"))
                stats = json.loads((self.folder / "stats.json").read_text())["components"]
                self.assertEqual(stats["split"]["executed"], 3000)
                self.assertEqual([each["capacity"] > 0 for each in stats["split"]["executors"]], [True, True])

    def test_a_topology_source_with_ticks_value_classes_and_a_windowed_join(self):
        lines = sentences(300)
        (self.folder / "text").write_text("\n".join(lines))
        self.run_it(shop_topology(self.folder))
        counts, top, joined = shop_results(self.folder)
        self.assertEqual(counts, running_counts(lines, "[{}, {}]"))
        best = sorted(Counter(" ".join(lines).split()).most_common(3))
        self.assertEqual(top, ["[{" + ", ".join(f"{word}={count}" for word, count in best) + "}]"])
        pairs = [
            (click, sale) for click in range(1, 201) for sale in range(1, 201) if (click - sale) % 7 == 0
        ]
        self.assertEqual(joined, sorted(f"[u{click % 7}, {click}, {sale}]" for click, sale in pairs))

    def test_a_custom_grouping(self):
        topology = chain(READ, node("print", "printer", parallelism=2, options={"with-task": True}))
        topology["streams"][0]["grouping"] = {
            "type": "CUSTOM",
            "customClass": {"className": "example.ByLength"},
        }
        rows, _ = self.run_it(topology, lines=["a", "bb", "ccc"])
        self.assertEqual(rows, ["0\tbb", "1\ta", "1\tccc"])

    def introduce(self, *senders, lines):
        introduce = java("hello", "Introduce", options={"config": {"example.greeting": "Hi"}})
        topology = chain(
            READ, *senders, introduce, node("print", "printer", parallelism=3, options={"with-task": True})
        )
        topology["streams"][-1]["grouping"] = {"type": "direct", "streamId": "told"}
        return self.run_it(topology, lines=lines)[0]

    def test_context_config_and_a_direct_stream(self):
        self.assertEqual(self.introduce(lines=["a"]), ["2\tHi from hello[0]: String of read\ta"])

    def test_input_never_becomes_an_object(self):
        parse = node("parse", "json-parser", options={"fields": ["value"]})
        for senders in [parse], [parse, java("echo", "Echo")]:
            with self.subTest(len(senders)):
                [row] = self.introduce(*senders, lines=['{"value": {"@hash": 1, "kryo": "AwGh"}}'])
                self.assertIn("LinkedHashMap of", row)

    def test_a_reliable_spout_replays_what_is_failed_or_thrown_at(self):
        (self.folder / "text").write_text("a\nfail\nthrow\nb\n")
        spout = java("read", "Lines", constructorArgs=["text"], options={"until-idle": "200ms"})
        rows, log = self.run_it(chain(spout, java("moody", "Moody")))
        self.assertEqual(rows, ["a", "b", "fail", "throw"])
        self.assertIn("IllegalStateException: not today", log)

    def test_what_cannot_be_replayed_fails_the_run(self):
        for line, said in ("throw", "at example.Moody.execute"), ("fail", "has failed the tuple"):
            with self.subTest(line):
                _, log = self.run_it(chain(READ, java("moody", "Moody")), lines=[line], status=1)
                self.assertIn(said, log)
                self.assertIn("moody", log)

    def test_ticks_go_on_while_it_holds_tuples(self):
        topology = chain(
            READ,
            java("batch", "Batches", tick="300ms"),
            node("sum", "aggregate", options={"compute": {"n": "sum(size)"}}),
        )
        self.assertEqual(self.run_it(topology, lines=range(25))[0], ["25"])

    def test_tuples_that_fill_no_window_are_named(self):
        rows, log = self.run_it(chain(READ, java("tens", "Tens")), lines=range(25))
        self.assertEqual(rows, ["10", "10"])
        self.assertIn("its last 5 tuples have filled no window", log)

    def test_a_spout_that_has_run_dry_hears_that_what_is_still_held_has_failed(self):
        spout = java("few", "Few", constructorArgs=[False], options={"until-idle": "100ms"})
        rows, _ = self.run_it(chain(spout, java("tens", "Tens")))
        self.assertEqual(rows, ["emitted", "failed", "failed", "failed"])

    def test_what_is_still_held_at_the_end_is_not_replayed(self):
        (self.folder / "text").write_text("a\n" * 25)
        ours = node("read", "line-reader", options={"reliable": True})
        theirs = java("read", "Lines", constructorArgs=["text"], options={"until-idle": "200ms"})
        for spout in ours, theirs:
            with self.subTest(spout):
                rows, _ = self.run_it(chain(spout, java("tens", "Tens")), lines=range(25))
                self.assertEqual(rows, ["10", "10"])

    def test_a_signal_acks_none_that_is_still_held(self):
        command = self.command(chain(java("few", "Few", constructorArgs=[False]), java("tens", "Tens")))
        with subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as run:
            self.assertEqual(run.stdout.readline(), b"emitted\n")
            run.terminate()
            self.assertEqual(run.stdout.read(), b"failed\n" * 3)

    def test_a_spout_that_blocks_is_ended(self):
        spout = java("few", "Few", constructorArgs=[True], options={"until-idle": "100ms"})
        rows, log = self.run_it(
            chain(spout, node("sum", "aggregate", options={"compute": {"n": "sum(number)"}}))
        )
        self.assertIn("6", rows)
        self.assertIn("it blocks in nextTuple", log)

    def test_a_stateful_bolt_goes_on_from_its_checkpoint(self):
        topology = chain(READ, java("count", "StatefulCount"))
        for text, expected in ("a\nb\n", ["a\t1", "b\t1"]), ("a\nb\na\n", ["a\t2"]):
            (self.folder / "text").write_text(text)
            self.assertEqual(self.run_it(topology, "text", "--state=state")[0], expected)

    def test_state_that_cannot_be_saved_is_warned_of(self):
        (self.folder / "text").write_text("a\n")
        _, log = self.run_it(word_count(java("count", "Count")), "text", "--state=state")
        self.assertIn("a checkpoint cannot hold what a Count keeps", log)

    def test_check_names_each_mistake_with_its_place(self):
        bolts = [
            (java("a", "Missing"), "there is no class example.Missing"),
            (java("b", "Split", constructorArgs=[1]), "no constructor of example.Split fits"),
            (java("c", "Lines", constructorArgs=["text"]), "is a spout"),
            ({"id": "d", "className": "org.apache.storm.trident.TridentTopology"}, "is of Trident"),
            ({"id": "e", "className": "org.apache.storm.drpc.ReturnResults"}, "is of DRPC"),
        ]
        _, log = self.run_it(chain(READ, *(bolt for bolt, _ in bolts)), verb="check", status=2)
        for _, said in bolts:
            self.assertRegex(log, rf"t\.yaml:\d+:\d+: .*{said}")

    def test_check_knows_their_fields(self):
        topology = word_count(java("count", "Count"))
        topology["streams"][1]["grouping"] = {"type": "fields", "args": ["wrod"]}
        self.assertIn('"word"', self.run_it(topology, verb="check", status=2)[1])

    def test_only_classes_need_java(self):
        _, log = self.run_it(chain(READ, java("split", "Split")), status=2, JAVA_HOME="/nowhere")
        self.assertRegex(log, r"t\.yaml:\d+:\d+: .*Java")
        rows, _ = self.run_it(chain(READ, node("count", "counter")), lines=["a"], JAVA_HOME="/nowhere")
        self.assertEqual(rows, ["a\t1"])

    def test_a_temporary_folder_too_long_for_a_socket_is_named(self):
        folder = self.folder / ("x" * 100)
        folder.mkdir()
        _, log = self.run_it(chain(READ, java("split", "Split")), status=2, TMPDIR=str(folder))
        self.assertIn("set TMPDIR to a shorter one", log)

    def test_no_jvm_outlives_a_killed_run(self):
        command = self.command(chain(READ, java("echo", "Echo")))
        with subprocess.Popen(command, cwd=self.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
            run.stdin.write(b"a\n")
            run.stdin.flush()
            self.assertEqual(run.stdout.readline(), b"a\n")
            lists = Path(f"/proc/{run.pid}/task").glob("*/children")
            children = [child for each in lists for child in each.read_text().split()]
            [jvm] = [child for child in children if Path(f"/proc/{child}/comm").read_text() == "java\n"]
            run.send_signal(signal.SIGKILL)
            wait_until(
                lambda: subprocess.run(["grep", "-qs", "java", f"/proc/{jvm}/cmdline"]).returncode != 0
            )
