"""`submit` and its tasks' processes, on a mock of Storm that loses and repeats tuples and kills tasks."""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import mock_storm
from harness import PROGRAM, ROOT, Json, ProcessTest, chain, node

SAMPLES = ROOT / "topologies"
LINES = [f"line {number} of many" for number in range(3000)]
READ = node("read", "line-reader", options={"paths": "lines.txt"})
RELAY = node("relay", "filter", parallelism=2, options={"where": "true"})
PRINT = node("print", "printer")
COUNT = node("count", "counter", parallelism=2)

# Passes lines on, but fails the first attempt at each that has a 7 in it.
PICKY_CHILD = """
import json, os, sys
def messages():
    text = ""
    for line in sys.stdin:
        if line == "end\\n":
            yield json.loads(text)
            text = ""
        else:
            text += line
def send(**message):
    print(json.dumps(message), "end", sep="\\n", flush=True)
incoming, seen = messages(), set()
next(incoming)
send(pid=os.getpid())
for message in incoming:
    if message["stream"] == "__heartbeat":
        send(command="sync")
    elif "7" in (line := message["tuple"][0]) and line not in seen:
        seen.add(line)
        send(command="fail", id=message["id"])
    else:
        send(command="emit", tuple=[line], anchors=[message["id"]], need_task_ids=False)
        send(command="ack", id=message["id"])
"""


def small_batches(*components: Json) -> Json:
    return {**chain(*components), "config": {"storm-run.batch.size": 50, "topology.workers": 2}}


def tracked(topology: Json) -> Json:
    return {**topology, "config": {**topology["config"], "topology.max.spout.pending": 200}}


class SubmitTest(ProcessTest):
    installed: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.installed = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        mock_storm.install(Path(PROGRAM), cls.installed)

    def setUp(self) -> None:
        super().setUp()
        (self.folder / "lines.txt").write_text("".join(f"{line}\n" for line in LINES))

    def call(self, *arguments: str | Path, status: int = 0, **variables: str) -> tuple[list[str], str]:
        done = subprocess.run(
            [self.installed / "storm-run", *arguments],
            cwd=self.folder,
            env={**os.environ, "JAVA_HOME": str(self.installed), **variables},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout.splitlines(), done.stderr

    def submit(
        self, topology: Json, *options: str, status: int = 0, **faults: object
    ) -> tuple[list[str], str]:
        self.save(topology)
        arguments = ["submit", "topology.yaml", "--wait", "--stats-json=stats.json", *options]
        return self.call(*arguments, status=status, FAULTS=json.dumps(faults))

    def test_samples_print_what_they_do_on_one_machine(self) -> None:
        text, posts = str(SAMPLES / "data/storm.txt"), str(SAMPLES / "data/posts.jsonl")
        (self.folder / "visits.jsonl").write_text('{"page": "/shop", "from": "PE"}\n')
        smaller = [f"--set={id}.parallelism=2" for id in ("parse", "tags", "block", "count", "rank-part")]
        samples = {
            "word-count": [text],
            "top-words": [text],
            "trending-hashtags": [posts, *smaller],
            "revenue-by-country": ["--format=csv"],
            "enrich": ["visits.jsonl"],
            "mixed-join": [],
            "signals": [f"--input=new-text={text}"],
            "custom-grouping": [text],
            "direct-grouping": [text],
            "pipe": [text],
        }
        faults = {"drop": {"marker": 0.2, "repeat": 0.1, "credit": 0.2, "probe": 0.3}}
        faults["repeat"] = dict.fromkeys(["rows", "marker", "repeat", "credit"], 0.2)
        for name, options in samples.items():
            with self.subTest(name):
                arguments = [str(SAMPLES / f"{name}.yaml"), *options, "--set=config.topology.workers=2"]
                expected, _ = self.call("run", *arguments)
                rows, _ = self.call("submit", *arguments, "--wait", FAULTS=json.dumps(faults))
                self.assertTrue(expected)
                self.assertEqual(sorted(rows), sorted(expected))

    def test_every_grouping_picks_the_tasks_that_it_does_on_one_machine(self) -> None:
        by_line = {"args": ["line"]}
        for grouping in {"type": "fields", **by_line}, {"type": "partial-key", **by_line}, "all", "global":
            with self.subTest(grouping):
                shown = node("print", "printer", parallelism=3, options={"with-task": True, "sort": "line"})
                topology = small_batches(READ, shown)
                topology["streams"][0]["grouping"] = grouping
                self.assertEqual(self.submit(topology)[0], self.call("run", "topology.yaml")[0])

    def test_local_or_shuffle_stays_in_its_worker(self) -> None:
        topology = small_batches(READ, RELAY, PRINT)
        topology["streams"][0]["grouping"] = "local-or-shuffle"
        self.submit(topology)
        relay = self.stats()["components"]["relay"]
        self.assertEqual([task["executed"] for task in relay["tasks"]], [0, len(LINES)])

    def test_credit_keeps_a_large_result_flowing(self) -> None:
        words = [f"{number:050}" for number in range(250_000)]
        (self.folder / "lines.txt").write_text("\n".join(words))
        rows, _ = self.submit(chain(READ, node("count", "counter"), PRINT), drop={"credit": 0.3})
        self.assertEqual(sorted(rows), [f"{word}\t1" for word in words])

    def test_lost_rows_are_replayed_where_nothing_is_kept(self) -> None:
        rows, errors = self.submit(small_batches(READ, RELAY, PRINT), drop={"rows": 0.2})
        self.assertEqual(set(rows), set(LINES))
        self.assertIn("are replayed", errors)

    def test_lost_rows_fail_a_count(self) -> None:
        rows, errors = self.submit(small_batches(READ, COUNT), status=1, drop={"rows": 0.2})
        self.assertIn('lost tuples from "read" to "count"', errors)
        self.assertEqual(rows, [])

    def test_any_task_that_keeps_nothing_may_die(self) -> None:
        to_file = node("print", "printer", options={"path": "out.csv"})
        for victims in ["read"], ["relay"], ["print"], ["read", "relay", "print"]:
            with self.subTest(victims):
                _, errors = self.submit(tracked(small_batches(READ, RELAY, to_file)), kill=victims, after=20)
                header, *rows = (self.folder / "out.csv").read_text().splitlines()
                self.assertEqual((header, set(rows)), ("line", set(LINES)))
                self.assertIn("rows may repeat", errors)

    def test_rows_that_wait_for_their_order_do_not_stall_a_spout_that_starts_over(self) -> None:
        (self.folder / "lines.txt").write_text("\n".join(LINES[:600]))
        slow = node("relay", "work", parallelism=4, cost="2ms")
        topology = tracked(small_batches(READ, slow, PRINT))
        rows, _ = self.submit(topology, kill=["read", "relay"], after=85)
        self.assertEqual(set(rows), set(LINES[:600]))

    def test_a_tracked_count_is_never_short(self) -> None:
        rows, _ = self.submit(tracked(small_batches(READ, RELAY, COUNT)), kill=["relay"], after=20)
        self.assertEqual({row.split("\t")[0] for row in rows}, set(LINES))

    def test_a_death_that_loses_something_fails_the_run(self) -> None:
        plain = small_batches(READ, RELAY, COUNT)
        for topology, victim, loss in [
            (tracked(plain), "count", "the state that it held"),
            (tracked(plain), "read", "its place in the input"),
            (plain, "relay", "tuples that are not tracked"),
        ]:
            with self.subTest(victim):
                _, errors = self.submit(topology, status=1, kill=[victim], after=5)
                self.assertIn(f'"{victim}" has lost {loss}', errors)

    def test_a_child_fails_single_tuples(self) -> None:
        (self.folder / "lines.txt").write_text("\n".join(LINES[:200]))
        options = {"command": [sys.executable, "-c", PICKY_CHILD], "fields": ["line"]}
        rows, _ = self.submit(
            tracked(small_batches(READ, RELAY, node("picky", "shell", options=options), PRINT))
        )
        self.assertEqual(sorted(rows), sorted(LINES[:200]))
        self.assertEqual(
            self.stats()["components"]["read"]["failed"], sum("7" in line for line in LINES[:200])
        )

    def test_a_bad_record_is_named_with_its_place(self) -> None:
        (self.folder / "lines.txt").write_text('{"a": 1}\n{"a": 2}\nnonsense\n')
        topology = small_batches(READ, RELAY, node("parse", "json-parser", options={"fields": ["a"]}))
        self.assertIn(f"{self.folder}/lines.txt:3: ", self.submit(topology, status=1)[1])
        rows, errors = self.submit(topology, "--on-error=skip")
        self.assertEqual(sorted(rows), ["1", "2"])
        self.assertIn("skipped 1 bad record", errors)

    def test_duration_ends_an_endless_spout(self) -> None:
        endless = node("load", "generator", options={"phases": [{"rate": 1000, "for": "1h"}], "keys": 3})
        rows, _ = self.submit(
            chain(endless, node("count", "counter", options={"by": "key"})), "--duration=300ms"
        )
        emitted = self.stats()["components"]["load"]["emitted"]
        self.assertEqual(sum(int(row.split("\t")[1]) for row in rows), emitted)

    def test_refusals(self) -> None:
        self.save(chain(node("read", "line-reader"), PRINT))
        for options, message in [
            ([], '"read" would read stdin'),
            (["/dev/stdin"], "would read the pipe /dev/stdin"),
            (["lines.txt", "--state=state"], "a cluster keeps no checkpoints"),
            (["lines.txt", "--nimbus=somewhere"], "--nimbus takes HOST:PORT"),
            (["lines.txt", "--name=a.b"], "give another with --name"),
            (["lines.txt", "--jar=a.jar", "--wait"], "--jar only builds the jar"),
        ]:
            with self.subTest(options):
                self.assertIn(message, self.call("submit", "topology.yaml", *options, status=2)[1])

    def test_no_output_is_written_over_an_input_or_another_output(self) -> None:
        topology = chain(READ, node("print", "printer", options={"path": "out.tsv"}))
        topology["bolts"].append(node("copy", "printer", options={"path": "copy.tsv"}))
        topology["streams"].append({"from": "read", "to": "copy"})
        self.save(topology)
        before = {file: file.read_bytes() for file in self.folder.iterdir()}
        for options in [
            ["--set=print.options.path=lines.txt"],
            ["--set=print.options.path=topology.yaml"],
            ["--set=print.options.path=./copy.tsv"],
            ["--wait", "--stats-json=lines.txt"],
            ["--jar=lines.txt"],
        ]:
            with self.subTest(options):
                self.assertIn("cannot write", self.call("submit", "topology.yaml", *options, status=1)[1])
                self.assertEqual({file: file.read_bytes() for file in self.folder.iterdir()}, before)

    def test_only_its_own_jar_is_written_over(self) -> None:
        self.save(chain(READ, PRINT))
        jar = self.folder / "bolts.jar"
        with zipfile.ZipFile(jar, "w") as own:
            own.writestr("my/Bolt.class", "a year of work")
        before = jar.read_bytes()
        _, errors = self.call("submit", "topology.yaml", "--jar=bolts.jar", status=1)
        self.assertIn("cannot write bolts.jar: it exists, and storm-run did not make it", errors)
        self.assertEqual(jar.read_bytes(), before)
        jar.write_bytes(b"")
        for name in "first", "second":
            self.call("submit", "topology.yaml", "--jar=bolts.jar", f"--name={name}")
            with zipfile.ZipFile(jar) as written:
                self.assertEqual(json.loads(written.read("storm-run-topology.json"))["name"], name)

    def test_a_child_may_die_only_if_it_is_said_to_keep_nothing(self) -> None:
        (self.folder / "lines.txt").write_text("\n".join(LINES[:60]))
        for stateless, status in (False, 1), (True, 0):
            options = {
                "command": [sys.executable, "-c", PICKY_CHILD],
                "fields": ["line"],
                "stateless": stateless,
            }
            topology = tracked(small_batches(READ, node("picky", "shell", options=options), PRINT))
            rows, _ = self.submit(topology, status=status, kill=["picky"], after=20)
        self.assertEqual(set(rows), set(LINES[:60]))

    def test_what_is_missing_is_named(self) -> None:
        self.assertIn("absent.txt: No such file", self.submit(chain(READ, PRINT), "absent.txt", status=1)[1])
        _, errors = self.call("submit", "topology.yaml", status=1, JAVA_HOME=str(self.folder))
        self.assertIn("submit needs Java 17", errors)
