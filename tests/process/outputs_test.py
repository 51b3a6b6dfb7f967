"""What becomes of a run's output files: when they are replaced, how they are compressed, and `| head`."""

import gzip
import signal
import subprocess

from harness import Json, ProcessTest, chain, echo, node, opened

READ = node("read", "line-reader", options={"paths": "in.txt"})
NUMBERS = node("read", "csv-reader", options={"paths": "in.txt", "fields": ["n"], "types": {"n": "int"}})
MANY_LINES = "".join(f"{n}\n" for n in range(300_000))


def saving(path: str, **options: object) -> Json:
    return node("save", "printer", options={"path": path, **options})


class OutputTest(ProcessTest):
    def read(self, name: str) -> str:
        return (self.folder / name).read_text()

    def run_to_end(self, topology: Json, *options: str, status: int = 0) -> tuple[str, str]:
        return self.finish(self.start(topology, *options), status)


class ReplacingTest(OutputTest):
    def test_a_run_that_fails_before_its_first_row_leaves_the_file(self) -> None:
        self.write("in.txt", "n\n1\nmany\n")
        topology = chain(NUMBERS, saving("out.csv", sort="n"))
        self.run_to_end(topology, status=1)
        self.assertFalse((self.folder / "out.csv").exists())
        self.write("out.csv", "old\n")
        self.run_to_end(topology, status=1)
        self.assertEqual(self.read("out.csv"), "old\n")

    def test_a_header_is_no_row(self) -> None:
        self.write("in.txt", "n\nmany\n")
        self.write("out.csv", "old\n")
        topology = chain(node("none", "values", options={"fields": ["n"], "rows": []}), saving("out.csv"))
        topology["spouts"].append(NUMBERS | {"options": NUMBERS["options"] | {"after": "none"}})
        self.run_to_end(topology, status=1)
        self.assertEqual(self.read("out.csv"), "old\n")

    def test_a_run_that_succeeds_replaces_it_with_or_without_rows(self) -> None:
        for rows in "", "1\n":
            for name, header in ("out.csv", "n\n"), ("out.tsv", ""):
                self.write("in.txt", "n\n" + rows)
                self.write(name, "old and longer\n")
                self.run_to_end(chain(NUMBERS, saving(name)))
                self.assertEqual(self.read(name), header + rows)

    def test_a_signal_before_the_first_row_leaves_it(self) -> None:
        self.write("out.csv", "old\n")
        topology = chain(node("read", "line-reader"), node("echo", "printer"))
        topology["bolts"] += [node("none", "filter", options={"where": "false"}), saving("out.csv")]
        topology["streams"] += [{"from": "read", "to": "none"}, {"from": "none", "to": "save"}]
        process = self.start(topology)
        echo(process, "a")
        process.send_signal(signal.SIGTERM)
        self.assertEqual(process.wait(), 143)
        self.assertEqual(self.read("out.csv"), "old\n")


class CompressionTest(OutputTest):
    MAGIC = (("out.gz", b"\x1f\x8b"), ("out.zst", b"\x28\xb5\x2f\xfd"))

    def unpacked(self, name: str) -> str:
        if name.endswith(".gz"):
            return gzip.decompress((self.folder / name).read_bytes()).decode()
        reader = node("read", "line-reader", options={"paths": name})
        return self.run_to_end(chain(reader, node("print", "printer")))[0]

    def test_a_file_is_what_its_name_says(self) -> None:
        for name, magic in self.MAGIC:
            for text in MANY_LINES, "":
                self.write("in.txt", text)
                self.run_to_end(chain(READ, saving(name)))
                self.assertTrue((self.folder / name).read_bytes().startswith(magic))
                self.assertTrue(self.unpacked(name) == text)

    def test_a_resumed_run_cuts_off_a_torn_frame_and_adds_to_the_rest(self) -> None:
        for name, magic in self.MAGIC:
            for text in "a\n", "a\nb\n", "a\nb\nc\n":
                self.write("in.txt", text)
                self.run_to_end(chain(READ, saving(name)), f"--state={name}.state")
                self.assertEqual(self.unpacked(name), text)
                with (self.folder / name).open("ab") as file:
                    file.write(magic)

    def test_a_resumed_run_does_not_mix_plain_text_and_frames(self) -> None:
        self.write("in.txt", "a\n")
        self.run_to_end(chain(READ, saving("out")), "--state=state")
        (self.folder / "out").rename(self.folder / "out.gz")
        _, err = self.run_to_end(chain(READ, saving("out.gz")), "--state=state", status=1)
        self.assertIn("out.gz calls for another compression", err)
        self.assertEqual(self.read("out.gz"), "a\n")


class ClosedStdoutTest(OutputTest):
    def behind_head(self, *options: str) -> str:
        self.write("in.txt", MANY_LINES)
        topology = chain(READ, node("print", "printer"))
        topology["bolts"].append(saving("all.txt"))
        topology["streams"].append({"from": "read", "to": "save"})
        process: subprocess.Popen[str] = self.start(topology, *options)
        self.assertEqual(opened(process.stdout).readline(), "0\n")
        opened(process.stdout).close()
        self.assertEqual(process.wait(), 0)
        self.assertTrue(self.read("all.txt") == MANY_LINES)
        return opened(process.stderr).read()

    def test_a_file_is_finished(self) -> None:
        self.assertEqual(self.behind_head(), "")

    def test_with_state_it_says_that_progress_is_not_saved(self) -> None:
        self.assertIn("no more progress is saved", self.behind_head("--state=state"))
