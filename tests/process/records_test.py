"""Whole records on their way: through every part that holds or carries them, in order, and into many files.

RECORDS_SEED picks other records.
"""

import gzip
import json
import os
import random
import resource
import sys

from harness import ProcessTest, append, chain, node, opened, send, text_of

SEED = int(os.environ.get("RECORDS_SEED", "1"))
KEYS = ["a", "b", "", "é", 'q"\\', "a.b", "a key of more than 15 bytes", "😀", "\n"]
SCALARS = [None, True, False, 0, -1, 2**63 - 1, -(2**63), 1.0, -0.0, 1e-7, 1e300, "007", "=1", "\0\x7f\u2028"]
READ = node("read", "line-reader")
ECHO = """
import json, os, sys
def receive():
    return json.loads("".join(iter(lambda: sys.stdin.readline() or sys.exit(), "end\\n")))
def say(message):
    print(json.dumps(message), "end", sep="\\n", flush=True)
receive()
say({"pid": os.getpid()})
while message := receive():
    if message["stream"] == "__heartbeat":
        say({"command": "sync"})
        continue
    say({"command": "emit", "tuple": message["tuple"], "need_task_ids": False})
    say({"command": "ack", "id": message["id"]})
"""


def random_json(rng, depth):
    if depth == 0 or rng.random() < 0.3:
        return rng.choice([*SCALARS, *KEYS, rng.random(), rng.getrandbits(40)])
    if rng.random() < 0.5:
        return [random_json(rng, depth - 1) for _ in range(rng.randrange(5))]
    return {key: random_json(rng, depth - 1) for key in rng.sample(KEYS, rng.randrange(5))}


def step(operator, parallelism=1, /, **options):
    return node(operator, operator, parallelism=parallelism, options=options)


class RecordsTest(ProcessTest):
    def run_on(self, lines, topology, *options, status=0):
        self.save(topology)
        self.write("input", text_of(lines))
        few_files = {resource.RLIMIT_NOFILE: 200}
        return self.invoke("topology.yaml", "input", "--threads=3", *options, status=status, limits=few_files)

    def written(self, name):
        return (self.folder / name).read_text().split("\n")[:-1]


class PassageTest(RecordsTest):
    def setUp(self):
        super().setUp()
        rng = random.Random(SEED)
        self.records = [{"n": n, "value": random_json(rng, 4)} for n in range(1200)]
        self.lines = [json.dumps(record, ensure_ascii=rng.random() < 0.5) for record in self.records]

    def assert_unchanged(self, records):
        """As text, so that the order of keys and the kinds of numbers count."""
        ordered = sorted(records, key=lambda record: record["n"])
        self.assertEqual([json.dumps(record) for record in ordered], list(map(json.dumps, self.records)))

    def pass_through(self, parser, *steps):
        """The rows spill in a ranker, whose window stays open over a restart. Gives those that come out."""
        window = {"length": "1d", "time": "n", "lag": "0s"}
        rank = step("ranker", 2, by="n", memory="64KiB", window=window, **{"order-by": "n"})
        read = node("read", "line-reader", options={"follow": True, "paths": "input"})
        tap = node("tap", "printer", options={"fields": ["n"]})
        last = step("printer", format="json")
        (self.folder / "input").write_text(text_of(self.lines))
        topology = chain(read, parser, step("filter", 2, where="n >= 0"), rank, *steps, last)
        topology["bolts"].append(tap)
        topology["streams"].append({"from": "filter", "to": "tap"})

        process = self.start(topology, "--state=state", "--stats-json=stats.json")
        for _ in self.lines:
            opened(process.stdout).readline()
        process.terminate()
        self.finish(process, 143)
        self.assertGreater(self.stats()["components"]["ranker"]["spilled_rows"], 0)

        append(self.folder / "input", '{"n": 90000000}\n{"n": 90000001}\n')
        process = self.start(topology, "--state=state")
        lines = [opened(process.stdout).readline() for _ in range(len(self.lines) + 2)]
        return [json.loads(line) for line in lines if line.startswith("{")]

    def test_listed_fields_pass_through_lua_and_a_child(self):
        lua = step("map", 2, set={"value": "select(1, value)"})
        child = step("shell", command=[sys.executable, "-c", ECHO], fields=["from", "to", "n", "value"])
        rows = self.pass_through(step("json-parser", 2, fields=["n", "value"]), lua, child)
        self.assert_unchanged({"n": row["n"], "value": row["value"]} for row in rows)

    def test_an_open_record_passes_through_a_child(self):
        child = step("shell", command=[sys.executable, "-c", ECHO], fields=["record"])
        rows = self.pass_through(step("json-parser", 2), child)
        self.assert_unchanged({"n": row["record"]["n"], "value": row["record"]["value"]} for row in rows)

    def test_an_open_record_is_printed_byte_for_byte(self):
        topology = chain(READ, step("json-parser", 3), step("filter", 2, where="n >= 0"), step("printer"))
        self.assertEqual(self.run_on(self.lines, topology).stdout, text_of(self.lines))


class OrderTest(RecordsTest):
    def test_the_words_of_a_line_keep_their_order_through_parallel_steps(self):
        rng = random.Random(SEED)
        lines = [" ".join(f"w{n}x{k}" for k in range(rng.choice([1, 3, 200]))) for n in range(300)]
        cut = step("map", 3, set={"parts": "split(word, 'x')"})
        steps = [step("normalizer", 2), cut, step("unnest", 5, field="parts"), step("work", 4)]
        topology = chain({**READ, "parallelism": 2}, *steps, step("printer", fields=["parts"]))
        topology["streams"][-2]["grouping"] = {"type": "fields", "args": ["parts"]}
        expected = [part for line in lines for word in line.split() for part in word.split("x")]
        for size in (7, 16384):
            done = self.run_on(lines, topology, f"--set=config.storm-run.batch.size={size}")
            self.assertTrue(done.stdout.split() == expected, f"in batches of {size}")

    def test_auto_is_the_threads_or_else_fixed(self):
        topology = chain(READ, step("normalizer", "auto"))
        self.run_on([], topology, "--stats-json=stats.json")
        self.assertEqual(len(self.stats()["components"]["normalizer"]["tasks"]), 3)
        self.simulate(topology, "--threads=3")
        self.assertEqual(len(self.stats()["components"]["normalizer"]["tasks"]), 4)


class ManyFilesTest(RecordsTest):
    def by_key(self, path, **options):
        return chain(node("read", "csv-reader"), step("printer", path=path, **options))

    def test_more_files_than_may_be_open_hold_each_row_once_over_restarts(self):
        rows = ["key,n", *(f"k{n % 300},{n}" for n in range(900))]
        topology = self.by_key("out/{key}/rows.csv")
        self.run_on(rows[:200], topology, "--state=state")
        for key in "k7", "k250":
            # As a run that is killed after its last checkpoint leaves them.
            (self.folder / "out" / key).mkdir(exist_ok=True)
            append(self.folder / "out" / key / "rows.csv", f"{key},torn")
        self.run_on(rows, topology, "--state=state")
        for key in range(300):
            self.assertEqual(self.written(f"out/k{key}/rows.csv"), [rows[0], *rows[1 + key :: 300]])

    def test_a_file_that_has_lost_rows_is_refused(self):
        topology = self.by_key("{key}.csv")
        self.run_on(["key,n", "a,1"], topology, "--state=state")
        (self.folder / "a.csv").write_text("key,n\n")
        done = self.run_on(["key,n", "a,1", "b,2"], topology, "--state=state", status=1)
        self.assertIn("a.csv does not hold", done.stderr)

    def test_another_folder_must_have_the_files(self):
        self.run_on(["key,n", "a,1"], self.by_key("old/{key}.csv"), "--state=state")
        rows, moved = ["key,n", "a,1", "a,2"], self.by_key("new/{key}.csv")
        self.assertIn("move them there", self.run_on(rows, moved, "--state=state", status=1).stderr)
        (self.folder / "old").rename(self.folder / "new")
        self.run_on(rows, moved, "--state=state")
        self.assertEqual(self.written("new/a.csv"), rows)

    def test_a_filter_may_come_to_name_other_fields(self):
        lines = ['{"a":1,"b":1}', '{"a":2,"b":0}', '{"a":0,"b":3}']
        for count, where in (1, "a > 0"), (3, "b > 0"):
            steps = [step("json-parser"), step("filter", where=where), step("printer", path="out.jsonl")]
            self.run_on(lines[:count], chain(READ, *steps), "--state=state")
        self.assertEqual(self.written("out.jsonl"), lines[::2])

    def test_a_value_is_within_one_name(self):
        names = {
            "..": "%2E.",
            "../x": "%2E.%2Fx",
            "/etc": "%2Fetc",
            "-rf": "%2Drf",
            "-5": "-5",
            "": "__empty__",
        }
        rows = ["key,n", *(f"{key},1" for key in [*names, "é" * 500, "é" * 501])]
        self.run_on(rows, self.by_key("{{a}}/{key}", fields=["n"]))
        made = {path.name for path in (self.folder / "{a}").iterdir()}
        self.assertEqual({name for name in made if "é" not in name}, set(names.values()))
        self.assertEqual(len(made), len(names) + 2)

    def test_files_are_sorted_compressed_and_replaced(self):
        for _ in range(2):
            self.run_on(
                ["key,n", "a,10", "b,2", "a,9"], self.by_key("{key}.jsonl.gz", sort="n", fields=["n"])
            )
        self.assertEqual(
            gzip.decompress((self.folder / "a.jsonl.gz").read_bytes()), b'{"n":"9"}\n{"n":"10"}\n'
        )

    def test_an_input_is_never_written(self):
        done = self.run_on(["key,n", "input,1"], self.by_key("{key}"), status=1)
        self.assertIn("it is also an input", done.stderr)
        self.assertEqual(self.written("input"), ["key,n", "input,1"])

    def test_advise_writes_none(self):
        process = self.start(self.by_key("out/{key}"), command="advise")
        send(process, "key,n\na,1\n")
        self.finish(process)
        self.assertFalse((self.folder / "out").exists())

    def test_the_columns_of_the_first_record_outlast_a_restart(self):
        topology = chain(READ, step("json-parser"), step("printer", path="out.csv"))
        lines = ['{"a":1,"b":2}', '{"b":4,"a":3}']
        self.run_on(lines[:1], topology, "--state=state")
        self.run_on(lines, topology, "--state=state")
        self.assertEqual(self.written("out.csv"), ["a,b", "1,2", "3,4"])


class MultilineTest(RecordsTest):
    def records(self, timeout, **options):
        multiline = {"start": "^E", "timeout": timeout}
        read = node("read", "line-reader", options={"multiline": multiline, **options})
        return chain(read, step("printer", format="json"))

    def expect(self, process, record):
        self.assertEqual(json.loads(opened(process.stdout).readline())["line"], record)

    def test_the_last_record_of_a_pipe_ends_after_the_timeout(self):
        process = self.start(self.records("50ms"))
        send(process, "E1\n at a\nE2\n at b\n")
        self.expect(process, "E1\n at a")
        self.expect(process, "E2\n at b")
        self.finish(process)

    def test_a_followed_record_that_is_unfinished_at_a_stop_comes_whole(self):
        log = self.folder / "app.log"
        log.write_text("E1\n at a\nE2\n at b\n")
        process = self.start(self.records("1h", follow=True, paths="app.log"), "--state=state")
        self.expect(process, "E1\n at a")
        process.terminate()
        self.assertEqual(self.finish(process, 143)[0], "")
        append(log, " at c\n")
        process = self.start(self.records("50ms", follow=True, paths="app.log"), "--state=state")
        self.expect(process, "E2\n at b\n at c")

    def test_a_record_that_grows_between_runs_is_in_the_file_once(self):
        topology = self.records("1s")
        topology["bolts"][0]["options"]["path"] = "out.jsonl"
        lines = ["E1", "E2", " at a", " at b", "E3"]
        for count in 3, 5:
            self.run_on(lines[:count], topology, "--state=state")
        records = [json.loads(line)["line"] for line in self.written("out.jsonl")]
        self.assertEqual(records, ["E1", "E2\n at a\n at b", "E3"])
