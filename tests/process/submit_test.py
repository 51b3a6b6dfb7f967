"""`submit` and its tasks' processes, on a mock of Storm that loses and repeats tuples."""

import json
import zipfile

from harness import chain, node
from submitting import (
    COUNT,
    LINES,
    PRINT,
    READ,
    RELAY,
    SAMPLES,
    MockClusterTest,
    picky,
    small_batches,
    tracked,
)


class SubmitTest(MockClusterTest):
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
        faults = {"drop": 0.02, "repeat": 0.1}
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
        rows, _ = self.submit(chain(READ, node("count", "counter"), PRINT), drop=0.05)
        self.assertEqual(sorted(rows), [f"{word}\t1" for word in words])

    def test_lost_tuples_are_sent_again(self) -> None:
        rows, errors = self.submit(small_batches(READ, RELAY, COUNT), drop=0.2)
        self.assertEqual(sorted(rows), sorted(f"{line}\t1" for line in LINES))
        self.assertNotIn("warning", errors)

    def test_markers_do_not_go_to_every_receiver_after_every_batch(self) -> None:
        receivers, batches = 12, 3000
        (self.folder / "lines.txt").write_text(
            "".join(f'{{"ts": {n}, "key": "hot"}}\n' for n in range(batches))
        )
        window = {"length": "1s", "time": "ts", "lag": "0s"}
        options = {"by": "key", "compute": {"n": "count()"}, "window": window}
        topology = chain(
            READ,
            node("parse", "json-parser", options={"fields": ["ts", "key"]}),
            node("count", "aggregate", parallelism=receivers, options=options),
        )
        rows, _ = self.submit({**topology, "config": {"storm-run.batch.size": 1}})
        self.assertEqual(len(rows), 3)
        # Each task may send 200 letters of markers a second, and each may cost a probe and its receipt.
        allowed = (
            batches + 2 * 200 * self.stats()["elapsed_s"] + 100 * receivers * (1 + self.stats()["elapsed_s"])
        )
        self.assertLess(self.report()["tuples"]["storm-run:control"], allowed)

    def test_a_slow_bolt_is_sent_no_more_than_it_can_soon_work_off(self) -> None:
        (self.folder / "lines.txt").write_text("line\n" * 100_000)
        self.submit(chain(READ, RELAY, node("slow", "work", cost="2ms")), "--duration=500ms")
        self.assertLess(self.stats()["components"]["read"]["emitted"], 20_000)

    def test_shipped_files_are_read_from_the_jar(self) -> None:
        (self.folder / "where.sh").write_text("cat >/dev/null; pwd\n")
        topology = chain(READ, node("where", "pipe", options={"command": ["sh", "where.sh"]}), PRINT)
        self.assertEqual(self.submit(topology)[0], [str(self.folder)])
        rows, _ = self.submit(topology, "--ship=where.sh")
        self.assertTrue(rows[0].endswith(f"/resources/shipped{self.folder}"), rows)

        topology = chain(READ, node("parse", "json-parser", options={"fields": ["a"]}))
        for paths in "lines.txt", f"../{self.folder.name}/l*.txt", f"{self.folder}/*.txt":
            with self.subTest(paths):
                _, errors = self.submit(
                    topology, "--ship=lines.txt", f"--set=read.options.paths={paths}", status=1
                )
                self.assertRegex(errors, r"/resources/shipped/.*/lines.txt:1: ")
        self.assertIn("cannot ship absent.py", self.submit(topology, "--ship=absent.py", status=1)[1])

    def test_resource_loads_are_passed_on(self) -> None:
        self.save(chain(READ, {**PRINT, "cpuLoad": 25, "onHeapMemoryLoad": 300}))
        self.call("submit", "topology.yaml", "--jar=a.jar")
        with zipfile.ZipFile(self.folder / "a.jar") as written:
            components = json.loads(written.read("storm-run-topology.json"))["components"]
        self.assertEqual(
            components[1], {"id": "print", "executors": 1, "tasks": 1, "cpuLoad": 25, "onHeapMemoryLoad": 300}
        )

    def test_files_that_do_not_fit_the_checkpoint_are_refused_before_the_cluster_is_asked(self) -> None:
        self.save(chain(READ, node("print", "printer", options={"path": "out.txt"})))
        self.call("run", "topology.yaml", "--state=state")
        (self.folder / "other.txt").write_text("another\n")
        submit = ["submit", "topology.yaml", "--state=state", "--jar=a.jar"]
        self.assertIn("does not hold", self.call(*submit, "--set=print.options.path=other.txt", status=1)[1])
        self.call(*submit)
        (self.folder / "other.txt").replace(self.folder / "lines.txt")
        self.assertIn("is not the file that was read", self.call(*submit, status=1)[1])

    def test_a_child_fails_single_tuples(self) -> None:
        (self.folder / "lines.txt").write_text("\n".join(LINES[:200]))
        rows, _ = self.submit(tracked(small_batches(READ, RELAY, picky(), PRINT)), drop=0.02)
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
            (["lines.txt", "--reset=raed"], 'did you mean "read"'),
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

    def test_what_is_missing_is_named(self) -> None:
        self.assertIn("absent.txt: No such file", self.submit(chain(READ, PRINT), "absent.txt", status=1)[1])
        _, errors = self.call("submit", "topology.yaml", status=1, JAVA_HOME=str(self.folder))
        self.assertIn("submit needs Java 17", errors)
