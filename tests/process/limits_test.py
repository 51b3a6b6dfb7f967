"""Input past each limit of docs/limits.md is refused with a message that names it, in little memory."""

import json
import os
import resource
import unittest

from harness import Json, ProcessTest, chain, node

MIB = 1 << 20
ONE_ROW = node("one", "values", options={"fields": ["x"], "rows": [1]})
READ = node("read", "line-reader")
END = node("end", "discard")
# Sanitizers reserve terabytes of addresses.
LITTLE_MEMORY = {} if os.environ.get("STORM_SANITIZE") else {resource.RLIMIT_AS: 1024 * MIB}


@unittest.skipIf("thread" in os.environ.get("STORM_SANITIZE", ""), "such large inputs take TSan minutes")
class LimitTest(ProcessTest):
    def refuses(self, topology: Json | str, message: str, *arguments: str, status: int = 2) -> None:
        self.write("topology.yaml", topology if isinstance(topology, str) else json.dumps(topology))
        done = self.invoke(
            "run", "topology.yaml", "--threads=2", *arguments, status=None, limits=LITTLE_MEMORY
        )
        self.assertLess(len(done.stderr), 4000, done.stderr[:1000])
        self.assertIn(message, done.stderr)
        self.assertEqual(done.returncode, status, done.stderr)

    def fails(self, topology: Json, message: str, *arguments: str) -> None:
        self.refuses(topology, message, *arguments, status=1)


class TopologyLimitsTest(LimitTest):
    def test_size(self) -> None:
        self.refuses("#" * (8 * MIB + 1), "topology.yaml is larger than the limit of 8MiB")
        self.refuses("includes: [{file: /dev/zero}]", "larger than the limit of 8MiB")

    def test_size_with_includes(self) -> None:
        self.write("half.yaml", "name: half\n" + "#" * (4 * MIB))
        self.refuses(
            "includes: [{file: half.yaml}, {file: half.yaml}]",
            "the topology is larger than the limit of 8MiB",
        )

    def test_nesting(self) -> None:
        for opening in ("[", "[ ", "[a, ", "{a: ", "[\n", "- ", "? "):
            for times in (65, MIB):
                with self.subTest(opening=opening, times=times):
                    closing = {"[": "]", "{": "}"}.get(opening[0], "") if times == 65 else ""
                    self.refuses(opening * times + closing * times, "nested deeper than the limit of 64")

    def test_nesting_of_a_setting(self) -> None:
        self.refuses(chain(ONE_ROW), "nested deeper than the limit of 64", "--set=one" + ".a" * 30_000 + "=1")
        self.refuses(
            chain(ONE_ROW), "nested deeper than the limit of 64", "--set=one.a=" + "[" * 62 + "]" * 62
        )

    def test_values(self) -> None:
        for text in (
            "[" + "1," * (4 * MIB - 2) + "1]",
            "a: [" + "1," * (4 * MIB - 4) + "1]",
            "-\n" * 4 * MIB,
        ):
            with self.subTest(text[:8]):
                self.refuses(text, "the limit of 1000000 values")

    def test_text_that_only_looks_like_many_values_is_taken(self) -> None:
        wide = node("one", "values", options={"fields": ["x"], "rows": ["[a, " * 1_100_000]})
        self.assertEqual(
            self.finish(self.start(chain(wide, node("print", "printer"))))[0], "[a, " * 1_100_000 + "\n"
        )

    def test_aliases(self) -> None:
        levels = [f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(12)]
        self.refuses("\n".join(["a0: &a0 x", *levels]), "the limit of 1000000 values")
        self.refuses("\n".join(["a0: &a0 " + "x" * 100_000, *levels]), "64MiB of text")

    def test_placeholders(self) -> None:
        properties = self.write("big.properties", "a=" + "x" * MIB)
        self.refuses("name: " + "${a}" * 2000, "pass the limit of 64MiB", "--properties", properties)

    def test_depth_of_includes(self) -> None:
        for n in range(17):
            self.write(f"{n}.yaml", f"includes: [{{file: {n + 1}.yaml}}]" if n < 16 else "name: last")
        self.refuses("includes: [{file: 0.yaml}]", "the includes are nested deeper than the limit of 16")

    def test_number_of_includes(self) -> None:
        for n in range(10):
            self.write(f"{n}.yaml", json.dumps({"includes": [{"file": f"{n + 1}.yaml"}] * 9 * (n < 9)}))
        self.refuses("includes: [{file: 0.yaml}]", "more includes than the limit of 256")

    def test_tasks(self) -> None:
        self.refuses(chain(ONE_ROW, {**END, "parallelism": 10_000}), "the limit of 10000 tasks")
        self.refuses(chain(ONE_ROW, {**END, "numTasks": 10**12}), "10000")
        self.refuses({**chain(ONE_ROW), "config": {"topology.workers": 10_001}}, "10000")

    def test_tasks_of_many_components(self) -> None:
        steps = [node(f"step{n}", "work") for n in range(11_000)]
        self.refuses(chain(ONE_ROW, *steps), "the limit of 10000 tasks")

    def test_settings(self) -> None:
        for key, most in [("storm-run.batch.size", 2**20), ("topology.message.timeout.secs", 2**30)]:
            self.refuses({**chain(ONE_ROW), "config": {key: most + 1}}, str(most))

    def test_channels(self) -> None:
        topology = chain({**ONE_ROW, "parallelism": 1001}, {**END, "parallelism": 1000})
        self.refuses(topology, "the limit of 1000000 channels")

    def test_quantities(self) -> None:
        self.refuses(chain(ONE_ROW, {**END, "cost": "36501d"}), "36500d")
        join = {"inputs": [{"from": "one", "key": ["x"]}] * 2, "memory": "1048577TiB"}
        self.refuses(chain(ONE_ROW, node("join", "co-group", options=join)), "at most 1048576TiB")
        self.refuses(chain(ONE_ROW), "1024", "--threads=1025")


class OptionLimitsTest(LimitTest):
    def test_windows_of_a_tuple(self) -> None:
        count = node("count", "counter", options={"window": {"length": "100001ms", "slide": "1ms"}})
        self.refuses(chain(ONE_ROW, count), "100001 windows, past the limit of 100000")

    def test_inputs_of_a_join(self) -> None:
        join = node("join", "co-group", options={"inputs": [{"from": "one", "key": ["x"]}] * 101})
        self.refuses(chain(ONE_ROW, join), "from 2 to 100 inputs, not 101")

    def test_fields_of_an_expression(self) -> None:
        names = [f"f{n}" for n in range(151)]
        wide = node("wide", "values", options={"fields": names, "rows": []})
        keep = node("keep", "filter", options={"where": " or ".join(names)})
        self.refuses(chain(wide, keep), "the limit of 150 fields")

    def test_generator(self) -> None:
        cases: list[tuple[Json, str]] = [
            ({"count": 2**47 + 1}, str(2**47)),
            ({"phases": [{"rate": 1e12, "for": "1h"}]}, f"the limit of {2**47} tuples"),
            ({"count": 1, "keys": 10**12 + 1}, str(10**12)),
            ({"count": 1, "keys": 10**8 + 1, "zipf": 1}, "the limit is 100000000 keys"),
        ]
        for options, message in cases:
            with self.subTest(options):
                self.refuses(chain(node("load", "generator", options=options)), message)

    def test_a_bad_count_is_the_only_error(self) -> None:
        topology = chain(node("load", "generator", options={"count": "many"}), node("end", "discard"))
        _, err = self.finish(self.start(topology, command="check"), 2)
        self.assertEqual(err.count("topology.yaml:"), 1, err)

    def test_name_of_a_topic(self) -> None:
        self.save(chain(node("read", "kafka-reader", options={"brokers": "127.0.0.1:1", "topic": "t" * 250})))
        self.assertIn("1 to 249", self.invoke("check", "topology.yaml", status=2).stderr)

    def test_fanout_and_decimals(self) -> None:
        self.refuses(chain(ONE_ROW, node("copy", "work", options={"fanout": 10**6 + 1})), "1000000")
        self.refuses(chain(ONE_ROW, node("print", "printer", options={"decimals": {"x": 31}})), "to 30")


class DataLimitsTest(LimitTest):
    def endless(self, start: str) -> str:
        """A file of 2 GiB that takes no room, as zeros follow its start."""
        os.truncate(self.folder / self.write("in.txt", start), 2048 * MIB)
        return "in.txt"

    def test_line(self) -> None:
        message = "in.txt:2: the line is longer than the limit of 64MiB"
        self.fails(chain(READ, END), message, self.endless("short\n" + "long" * 5000))

    def test_multi_line_record(self) -> None:
        topology = chain(node("read", "line-reader", options={"multiline": {"start": "^ERROR"}}), END)
        file = self.write("in.txt", "ERROR one\nERROR two\n" + f"{'at' * 50}\n" * 170_000)
        self.fails(topology, "in.txt:2: the multi-line record is longer than the limit of 16MiB", file)

    def test_nested_values(self) -> None:
        for code, message in [
            ("(function() local t = {} t[1] = t return t end)()", "deeper than the limit of 1000 levels"),
            ("from_json(('['):rep(1002) .. (']'):rep(1002))", "within the limit of 1000 levels"),
            ("(function() local s = ('x'):rep(1 << 25) return {s, s, s} end)()", "than the limit of 64MiB"),
        ]:
            with self.subTest(code):
                self.fails(chain(ONE_ROW, node("make", "map", options={"set": {"y": code}}), END), message)

    def test_files_of_a_path(self) -> None:
        topology = chain(READ, node("print", "printer", options={"path": "out/{line}"}))
        file = self.write("in.txt", "".join(f"{n}\n" for n in range(100_001)))
        self.fails(topology, "makes more files than the limit of 100,000", file)

    def test_csv_field(self) -> None:
        topology = chain(node("read", "csv-reader", options={"fields": ["a"]}), END)
        for start, line in [('a,b\n1,"', 2), ("a,b\n1,", 2), ("a,", 1)]:
            with self.subTest(start):
                message = f"in.txt:{line}: the row is longer than the limit of 16MiB"
                self.fails(topology, message, self.endless(start + "long" * 5000))

    def test_csv_row_of_many_fields(self) -> None:
        topology = chain(node("read", "csv-reader", options={"fields": ["a"]}), END)
        for line, start in enumerate(["a", "a,b\n"], 1):
            for commas, message in [
                (1_000_000, "the row has more than the limit of 1000000 cells"),
                (17 * MIB, "the row "),
            ]:
                with self.subTest(line=line, commas=commas):
                    file = self.write("in.csv", start + "," * commas + "\n")
                    self.fails(topology, f"in.csv:{line}: {message}", file)

    def test_place_of_a_csv_header(self) -> None:
        topology = chain(node("read", "csv-reader", options={"fields": ["a"]}), END)
        self.fails(topology, "in the first 1000 lines", self.write("in.csv", "x,y\n" * 1000 + "a,b\n"))

    def test_nesting_of_json(self) -> None:
        topology = chain(READ, node("parse", "json-parser", options={"fields": ["a"]}), END)
        for depth in (1000, MIB):
            file = self.write("in.json", '{"a":' + "[" * depth + "1" + "]" * depth + "}")
            self.fails(topology, "nested deeper than the limit of 1000 levels", file)

    def test_multilang_message(self) -> None:
        for script, message in [
            ('printf \'{"a":"\'; cat /dev/zero', "a message longer than the limit of 64MiB"),
            ("echo '{\"a\":['; yes 1,", "a message longer than the limit of 64MiB"),
            (f"echo '{{\"a\":{'[' * 1002}1{']' * 1002}}}'; echo end; cat", "deeper than the limit of 1000"),
        ]:
            with self.subTest(script[:24]):
                child = node("child", "shell", options={"command": ["sh", "-c", script], "fields": ["x"]})
                self.fails(chain(ONE_ROW, child, END), message)

    def test_line_of_a_pipe(self) -> None:
        pipe = node("pipe", "pipe", options={"command": ["cat", "/dev/zero"]})
        self.fails(chain(ONE_ROW, pipe, END), "a line longer than the limit of 64MiB")

    def test_followed_files(self) -> None:
        idle = {**ONE_ROW, "numTasks": 4096}
        topology = {
            "spouts": [{**READ, "options": {"follow": True}}, idle],
            "bolts": [END],
            "streams": [{"from": "read", "to": "end"}],
        }
        files = [self.write(f"{n}.txt", "line\n") for n in range(2)]
        self.fails(topology, "the limit of 1 inputs side by side", *files)

    def test_lua_memory(self) -> None:
        big = "local big = ('x'):rep(1000):rep(1000)"
        for body, message in [
            ("local all = {} for i = 1, 2000 do all[i] = big .. i end", "its limit of 256MiB"),
            ("coroutine.wrap(function() for i = 1, 2000 do emit(big) end end)()", "emitted more than 256MiB"),
        ]:
            with self.subTest(message):
                lua = f"{big} function process() {body} end"
                script = node("script", "script", options={"lua": lua, "fields": ["x"]})
                self.fails(chain(ONE_ROW, script, END), message)
