"""What must hold for every operator. Each is tried as in its example, on seeded rows like the example's."""

import json
import os
import random
import re
import subprocess
from collections import Counter

import yaml
from harness import PROGRAM, ProcessTest, node

SEED = int(os.environ.get("REGISTRY_SEED", "1"))
ROWS = 60
WINDOW_MS = 1000
BOUNDS = ("window_start", "window_end")
# The tests in tests/cluster run these, against a broker.
NEED_A_SERVER = {"kafka-reader", "kafka-writer"}


def described(*arguments):
    return subprocess.check_output([PROGRAM, "operators", *arguments], text=True)


def in_any_order(rows):
    return sorted(json.dumps(row, sort_keys=True) for row in rows)


def file_printer(name):
    return node(f"print-{name}", "printer", options={"path": f"{name}.jsonl"})


class Refused(Exception):
    """`check` has said why not."""


class EveryOperator:
    """Its subclasses, one for each operator, are made below."""

    operator = role = ""

    def setUp(self):
        super().setUp()
        self.random = random.Random(f"{SEED} {self.operator}")
        self.details, example = described(self.operator).split("\nExample:\n")
        self.words = re.findall(r"[A-Za-z]+", example)
        # PyYAML would take the country NO for a bool.
        self.example = yaml.safe_load(re.sub(r"\b(NO|YES|ON|OFF)\b", r'"\1"', example))
        components = self.example["spouts"] + self.example["bolts"]
        self.subject = next(each for each in components if each["type"] == self.operator)
        self.inputs = [stream for stream in self.example["streams"] if stream["to"] == self.subject["id"]]
        senders = [stream["from"] for stream in self.inputs]
        self.spouts = [next(each for each in components if each["id"] == sender) for sender in senders]
        self.records = self.seeded_rows() if self.inputs else self.seeded_lines(self.subject)

    def seeded_lines(self, reader):
        """Of numbers under a header if the reader names columns, and else of the example's own words."""
        columns = reader.get("options", {}).get("fields")
        if not columns:
            return [" ".join(self.random.choices(self.words, k=9)) for _ in range(ROWS)]
        header = list(columns.values() if isinstance(columns, dict) else columns)
        return [
            ",".join(header),
            *(",".join(str(self.random.randrange(9)) for _ in header) for _ in range(ROWS)),
        ]

    def seeded_rows(self):
        """Each value is one that the example's input has in that field. `moment` spans three windows."""
        spout = self.spouts[0]
        streams = [{"from": spout["id"], "to": "print-out"}]
        self.feed(self.seeded_lines(spout))
        sample = self.execute(
            {"spouts": [self.on_file(spout)], "bolts": [file_printer("out")], "streams": streams}
        )
        return [
            {name: self.random.choice(sample)[name] for name in sample[0]}
            | {"moment": number * 3 * WINDOW_MS // ROWS, "copies": 1}
            for number in range(ROWS)
        ]

    def on_file(self, component):
        reads_files = "\n  paths: " in described(component["type"])
        return (
            component | {"options": component.get("options", {}) | {"paths": "input"}}
            if reads_files
            else component
        )

    def feed(self, records):
        lines = (record if isinstance(record, str) else json.dumps(record) for record in records)
        (self.folder / "input").write_text("".join(line + "\n" for line in lines))

    def topology(self, behind_window=False):
        """The subject, with the file `input` in place of its first input and out.jsonl as its output."""
        if not self.inputs:
            topology = {"spouts": [self.on_file(self.subject)], "bolts": [], "streams": []}
            return self.extended(topology, file_printer("out"))
        fields = list(self.records[0])
        steps = [node("decode", "json-parser", options={"fields": fields})]
        if behind_window:
            window = {"length": f"{WINDOW_MS}ms", "time": "moment", "lag": "0s"}
            options = {"by": fields[:-1], "compute": {"copies": "count()"}, "window": window}
            steps.append(node("window", "aggregate", options=options))
        steps[-1]["id"] = self.spouts[0]["id"]
        topology = {
            "spouts": [node("file", "line-reader", options={"paths": "input"}), *self.spouts[1:]],
            "bolts": [self.subject],
            "streams": list(self.inputs),
        }
        self.extended(topology, *steps, behind="file")
        if self.role == "bolt":
            return self.extended(topology, file_printer("out"))
        if "\n  path: " in self.details:
            self.subject["options"] |= {"path": "out.jsonl", "format": "json"}
        return topology

    def extended(self, topology, *bolts, behind=None):
        for bolt in bolts:
            topology["bolts"].append(bolt)
            topology["streams"].append({"from": behind or self.subject["id"], "to": bolt["id"]})
            behind = bolt["id"]
        return topology

    def printed(self, name):
        path = self.folder / f"{name}.jsonl"
        return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []

    def execute(self, topology, *options, threads=64):
        self.save(topology)
        if not (self.folder / "state").exists():
            (self.folder / "out.jsonl").unlink(missing_ok=True)
        batch = [f"--set=config.storm-run.batch.size={self.random.choice([1, 7, 50])}"] if threads > 1 else []
        done = self.invoke("topology.yaml", f"--threads={threads}", *batch, *options, status=None)
        if done.returncode == 2:
            raise Refused(done.stderr)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.log = done.stderr
        return self.printed("out")

    def plain(self, records):
        self.feed(records)
        return self.execute(self.topology(), threads=1)

    def test_at_64_threads(self):
        expected = self.plain(self.records)
        self.assertTrue(expected or self.role == "sink", "the example must give some rows")
        self.assertEqual(in_any_order(self.execute(self.topology())), in_any_order(expected))

    def test_with_a_restart(self):
        expected = self.plain(self.records)
        self.feed(self.records[: self.random.randrange(2, ROWS)])
        self.execute(self.topology(), "--state=state")
        self.feed(self.records)
        rows = self.execute(self.topology(), "--state=state")
        starts_over = self.role == "spout" and "a checkpoint cannot hold what" in self.log
        self.assertEqual(in_any_order(rows), in_any_order(expected * 2 if starts_over else expected))


class EveryReceiver(EveryOperator):
    def test_with_a_restart_on_more_tasks(self):
        """Unless it says that it cannot, it gives what it would have with these from the start."""

        def run(tasks, records, *options):
            self.feed(records)
            self.subject["parallelism"] = self.subject["numTasks"] = tasks
            return self.execute(self.topology(), *options, threads=1)

        expected = run(3, self.records)
        if in_any_order(expected) != in_any_order(run(2, self.records)):
            self.skipTest("its rows depend on its tasks")
        run(2, self.records[: ROWS // 2], "--state=state")
        try:
            self.assertEqual(in_any_order(run(3, self.records, "--state=state")), in_any_order(expected))
        except Refused as refusal:
            self.assertRegex(str(refusal), "stays? with (its|their) task")

    def test_behind_a_window(self):
        """Rows that show their window's bounds are those of that window alone, and stay in it."""
        topology = self.topology(behind_window=True)
        if self.role == "bolt":
            tally = node("tally", "aggregate", options={"compute": {"rows": "count()"}})
            self.extended(topology, tally, file_printer("tally"))
        self.feed(self.records)
        rows, tallies = self.execute(topology), self.printed("tally")
        if not any(BOUNDS[0] in row for row in rows):
            self.assertEqual(in_any_order(rows), in_any_order(self.plain(self.records)))
            return
        expected = []
        for start in range(0, 3 * WINDOW_MS, WINDOW_MS):
            inside = [row for row in self.records if start <= row["moment"] < start + WINDOW_MS]
            bounds = dict(zip(BOUNDS, (start, start + WINDOW_MS), strict=True))
            expected += [bounds | row for row in self.plain(inside)]
        self.assertEqual(in_any_order(rows), in_any_order(expected))
        if self.role == "bolt":
            counted = {tally.get(BOUNDS[0]): tally["rows"] for tally in tallies}
            self.assertEqual(counted, Counter(row[BOUNDS[0]] for row in rows))


class EverySender(EveryOperator):
    def test_before_a_window_with_lag(self):
        rows = self.plain(self.records)
        stamp = node("stamp", "map", options={"set": {"moment": "moment" if "moment" in rows[0] else "0"}})
        window = {"length": f"{WINDOW_MS}ms", "time": "moment", "lag": "0s"}
        tally = node("tally", "aggregate", options={"compute": {"rows": "count()"}, "window": window})
        self.execute(self.extended(self.topology(), stamp, tally, file_printer("tally")))
        counted = {tally[BOUNDS[0]] // WINDOW_MS: tally["rows"] for tally in self.printed("tally")}
        self.assertEqual(counted, Counter(row.get("moment", 0) // WINDOW_MS for row in rows))


def load_tests(loader, tests, _pattern):
    by_role = {"spout": [EverySender], "bolt": [EverySender, EveryReceiver], "sink": [EveryReceiver]}
    for operator, role in re.findall(r"^(\S+) +(spout|bolt|sink) ", described(), re.MULTILINE):
        if operator not in NEED_A_SERVER:
            case = type(operator, (*by_role[role], ProcessTest), {"operator": operator, "role": role})
            tests.addTests(loader.loadTestsFromTestCase(case))
    return tests
