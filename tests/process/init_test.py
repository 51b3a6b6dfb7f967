"""`init`: what it prints must pass `check --strict`, and read the file."""

import gzip
import json
import re

from harness import ProcessTest

REQUEST = '10.0.0.1 - - [02/Mar/2026:09:00:00 +0000] "GET /a HTTP/1.1" 200 12 "-" "curl"\n'
SALES = "Report\n\nregion;units;price;day\nNorth;007;1,5;2026-03-02\nSouth;12;2;2026-03-03\n"

# A file's name and content, what it is read as, some of its fields with their types, and its number of rows.
CASES = [
    ("sales.csv", SALES, "CSV", {"region": "text", "units": "text", "day": "time"}, 2),
    ("sales", SALES, "CSV", {"price": 'float, with decimal: ","'}, 2),
    ("links.txt", "url\tn\nhttp://a/?b=c\t1\n", "CSV", {"n": "int"}, 1),
    ("one.CSV", "n\n1\n2.5\n", "CSV", {"n": "float"}, 2),
    (
        "e.log",
        '{"user": {"id": 1}, "tags": [], "ok": null}\n{"ok": true}\n',
        "JSON lines",
        {"user.id": "int", "tags": "list", "ok": "bool"},
        2,
    ),
    ("access.log.gz", REQUEST * 3000, "an access log", {"status": "int", "time": "time"}, 3000),
    ("messages", "Mar  2 09:00:00 web sshd[12]: user=ada, port=22\n", "syslog", {"pid": "int"}, 1),
    ("app.log", 'level=warn msg="a, b" took=1.5 cached\n', "logfmt", {"took": "float"}, 1),
    ("notes.txt", "It rains\nand x=1 is true\n", "lines of text", {"line": "text"}, 2),
    ("prose.txt", "Well, it rains.\nYes, it does.\n", "lines of text", {"line": "text"}, 2),
    ("java.log", "2026-03-02 10:00:00,123 INFO Started app: ok\n", "lines of text", {}, 1),
    ("numbers.csv", "1;2.5;3\n4;5;6\n", "CSV", {"column1": "int", "column3": "int"}, 2),
    ("empty.jsonl", "", "JSON lines", {}, 0),
    ('a*"${x}\n.jsonl', '{"a\\nspouts: ${x}": "b\\n- c"}\n', "JSON lines", {}, 1),
]


class InitTest(ProcessTest):
    def init(self, *arguments):
        topology = self.invoke("init", *arguments).stdout
        (self.folder / "topology.yaml").write_text(topology)
        self.invoke("check", "--strict", "topology.yaml")
        return topology

    def test_each_kind_of_file(self):
        for name, text, kind, types, rows in CASES:
            with self.subTest(name):
                (self.folder / name).write_bytes(
                    gzip.compress(text.encode()) if name.endswith(".gz") else text.encode()
                )
                topology = self.init(name)
                self.assertIn(f" as {kind}.", topology)
                listed = dict(re.findall(r"^#   (\S+)  +(.+?)(?:  |$)", topology, re.MULTILINE))
                self.assertLessEqual(types.items(), listed.items())
                self.assertEqual(
                    len(self.invoke("topology.yaml", name, "--format=json").stdout.splitlines()), rows
                )

    def test_the_topology_keeps_the_path_and_the_encoding(self):
        (self.folder / "old.csv").write_text("city,n\nKöln,007\n", encoding="latin-1")
        self.assertIn("encoding", self.invoke("init", "old.csv", status=1).stderr)
        self.init("old.csv", "--encoding=latin1")
        self.assertEqual(
            json.loads(self.invoke("topology.yaml", "--format=json").stdout), {"city": "Köln", "n": "007"}
        )

    def test_a_few_bad_records_are_warned_of(self):
        (self.folder / "access.log").write_text(REQUEST * 5 + "garbage\n")
        done = self.invoke("init", "access.log")
        self.assertIn("an access log", done.stdout)
        self.assertRegex(done.stderr, "access.log:6: .*--on-error skip")

    def test_what_it_cannot_read_is_named(self):
        (self.folder / "pretty.json").write_text('{\n "a": 1\n}\n')
        self.assertRegex(self.invoke("init", "pretty.json", status=1).stderr, "pretty.json:1: .*jq -c")
        self.assertIn("absent.log", self.invoke("init", "absent.log", status=1).stderr)
        self.assertIn("cannot be a pipe", self.invoke("init", "-", status=2).stderr)
