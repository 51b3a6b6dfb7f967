"""The JSON Schema of topologies agrees with `storm-run check`."""

import json
import re
import subprocess
import unittest
from typing import Any

import yaml  # type: ignore[import-untyped]
from jsonschema import Draft7Validator  # type: ignore[import-untyped]
from program import PROGRAM, ROOT, operator_types, output_of

SCHEMA = json.loads(output_of("generate", "schema"))
VALIDATOR = Draft7Validator(SCHEMA)

GOOD = """
spouts: [{id: read, type: line-reader}]
bolts: [{id: split, type: normalizer, parallelism: 2, cost: 1s, options: {mode: words, direct: false}},
        {id: rank, type: ranker, options: {order-by: word, top: 3}}]
streams: [{from: read, to: split, grouping: {type: shuffle}}, {from: split, to: rank}]
"""
MISTAKES = [
    ("streams:", "stream:"),
    ("type: line-reader", "type: counter"),
    ("type: line-reader", "type: values"),
    ("type: normalizer", "type: normaliser"),
    ("type: ranker, ", ""),
    ("parallelism: 2", "parallelism: 0"),
    ("parallelism: 2", "paralelism: 2"),
    ("cost: 1s", "cost: 1"),
    ("mode: words", "mode: word"),
    ("mode: words", "kind: words"),
    ("direct: false", "direct: never"),
    ("top: 3", "top: 0"),
    ("top: 3", "top: three"),
    ("top: 3", "top: 3, window: {lenght: 1m}"),
    ("top: 3", "top: 3, window: {length: 1m, time: word, lag: 5}"),
    ("type: line-reader", "type: line-reader, options: {multiline: {begin: a}}"),
    ("type: line-reader", "type: generator, options: {phases: [{rat: 1, for: 1s}]}"),
    ("from: read, ", ""),
    ("type: shuffle", "type: shufle"),
]
SPELLINGS = [
    ("type: shuffle", "type: LOCAL_OR_SHUFFLE"),
    ("{type: shuffle}", "shuffle"),
    ("order-by: word", "order-by: word, by: word"),
    ("order-by: word", "order-by: word, by: [word]"),
    ("cost: 1s", "cost: 0.5 s"),
    ("top: 3", "top: 3, window: {length: 3mo, zone: Europe/Berlin}"),
    ("streams:", "config: {topology.workers: null, my.own: [1]}\nstreams:"),
]


def objections(topology: str) -> list[str]:
    return [error.message for error in VALIDATOR.iter_errors(yaml.safe_load(topology))]


def check(topology: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run([PROGRAM, "check", "/dev/stdin"], input=topology, capture_output=True, text=True)


class SchemaTest(unittest.TestCase):
    def test_it_is_a_schema(self) -> None:
        Draft7Validator.check_schema(SCHEMA)

    def test_it_accepts_every_sample(self) -> None:
        files = [*ROOT.glob("topologies/**/*.yaml"), *ROOT.glob("tests/bench/topologies/*.yaml")]
        samples = [file for file in files if not file.name.endswith(".test.yaml")]
        self.assertIn(ROOT / "topologies/word-count.yaml", samples)
        for sample in samples:
            with self.subTest(sample.name):
                self.assertEqual(objections(sample.read_text()), [])

    def test_it_accepts_every_operators_example(self) -> None:
        for name in operator_types():
            with self.subTest(name):
                self.assertEqual(objections(output_of("operators", name).split("\nExample:\n")[1]), [])

    def test_it_accepts_other_spellings_as_check_does(self) -> None:
        for old, new in SPELLINGS:
            with self.subTest(new):
                self.assertEqual(check(GOOD.replace(old, new)).returncode, 0)
                self.assertEqual(objections(GOOD.replace(old, new)), [])

    def test_it_accepts_placeholders(self) -> None:
        for value in ("2", "1s", "words", "false", "3", "shuffle", "ranker"):
            with self.subTest(value):
                self.assertEqual(objections(GOOD.replace(f": {value}", ': "${key}"')), [])

    def test_it_refuses_mistakes_as_check_does(self) -> None:
        for old, new in MISTAKES:
            with self.subTest(f"{old} -> {new}"):
                self.assertEqual(check(GOOD.replace(old, new)).returncode, 2)
                self.assertNotEqual(objections(GOOD.replace(old, new)), [])

    def test_it_has_the_keys_that_the_loader_has(self) -> None:
        parts: list[tuple[str, Any]] = [
            ("{KEY}", SCHEMA),
            ("includes: [{KEY}]", SCHEMA["properties"]["includes"]["items"]),
            ("bolts: [{KEY}]", SCHEMA["definitions"]["component"]),
            ("streams: [{KEY}]", SCHEMA["definitions"]["stream"]),
            ("streams: [{grouping: {KEY}}]", SCHEMA["definitions"]["grouping"]),
        ]
        for topology, part in parts:
            with self.subTest(topology):
                message = check(topology.replace("KEY", "zzzzzzzz: 1")).stderr
                self.assertCountEqual(
                    re.findall("choose from: (.*)", message)[0].split(", "), part["properties"]
                )
