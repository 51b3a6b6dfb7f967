"""--state: what a later run makes of the folder, of changed topologies and of changed files."""

import resource
import shutil
import signal
import subprocess
from pathlib import Path

from harness import PROGRAM, ROOT, Json, ProcessTest, chain, node, opened, wait_until

READ = node("read", "line-reader", options={"paths": "in.txt"})
SORTED = node("print", "printer", options={"sort": "line"})


def counting(**counter: object) -> Json:
    return chain(READ, node("count", "counter", **{"parallelism": 2, **counter}), SORTED)


def contents(folder: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in folder.iterdir()}


class StateTest(ProcessTest):
    def setUp(self) -> None:
        super().setUp()
        self.state = self.folder / "state"
        self.add("a\nb\na\n")

    def add(self, text: str, name: str = "in.txt") -> None:
        with (self.folder / name).open("a") as file:
            file.write(text)

    def resume(self, topology: Json, *options: str, status: int = 0) -> tuple[str, str]:
        return self.finish(self.start(topology, "--state=state", *options), status)

    def checkpoints(self) -> list[Path]:
        return sorted(self.state.glob("checkpoint-*"))

    def test_a_run_adds_what_has_been_appended(self) -> None:
        self.assertEqual(self.resume(counting())[0], "a\t2\nb\t1\n")
        self.add("b\nc\n")
        self.assertEqual(self.resume(counting(), "--stats-json=stats.json")[0], "a\t2\nb\t2\nc\t1\n")
        self.assertEqual(self.stats()["components"]["read"]["emitted"], 2)
        self.assertEqual(len(self.checkpoints()), 2)

    def test_parallelism_may_change_and_tasks_stay(self) -> None:
        self.resume(counting(parallelism=4))
        for parallelism, executors in (1, 1), (3, 3), (9, 4):
            self.add("a\n")
            out, _ = self.resume(counting(parallelism=parallelism), "--stats-json=stats.json")
            count = self.stats()["components"]["count"]
            self.assertEqual((len(count["executors"]), len(count["tasks"])), (executors, 4))
        self.assertEqual(out, "a\t5\nb\t1\n")

    def test_a_change_that_the_state_depends_on_is_refused(self) -> None:
        def topology(by: str = "line", length: str = "1h", **keys: object) -> Json:
            count = node("count", "counter", options={"by": by, "window": {"length": length}}, **keys)
            return chain(READ, node("copy", "map", options={"set": {"other": "line"}}), count)

        self.resume(topology())
        saved = contents(self.state)
        for changed, reason in [
            (topology(numTasks=3), 'numTasks of "count" was 1 and is now 3'),
            (topology(by="other"), 'the key of "count" was "[line]" and is now "[other]"'),
            (topology(length="2h"), 'the window of "count" was'),
            (chain(READ, node("count", "counter")), 'no longer has "copy"'),
        ]:
            with self.subTest(reason):
                self.assertIn(reason, self.resume(changed, status=2)[1])
                self.assertEqual(contents(self.state), saved)

    def test_stdin_is_refused(self) -> None:
        self.assertIn("stdin cannot be read again", self.resume(counting(), "-", status=2)[1])

    def test_state_that_cannot_be_saved_is_named(self) -> None:
        script = node(
            "mine", "script", options={"lua": "function process(t) emit(t.line) end", "fields": ["line"]}
        )
        _, errors = self.resume(chain(READ, script, node("cat", "pipe", options={"command": ["cat"]})))
        for component in "mine", "cat":
            self.assertIn(f'warning: "{component}": a checkpoint cannot hold', errors)

    def test_a_damaged_checkpoint_gives_way_to_the_one_before(self) -> None:
        self.resume(counting())
        for extra, (cut, stray) in enumerate(
            [(slice(-9, None), b""), (slice(40, 41), b"?"), (slice(None), b"")], 3
        ):
            self.add("a\n")
            self.resume(counting())
            newest = self.checkpoints()[-1]
            damaged = bytearray(newest.read_bytes())
            damaged[cut] = stray
            newest.write_bytes(damaged)
            out, errors = self.resume(counting())
            self.assertEqual(out, f"a\t{extra}\nb\t1\n")
            self.assertIn("so the one before it is tried", errors)

    def test_with_no_usable_checkpoint_it_does_not_start_from_zero(self) -> None:
        self.resume(counting())
        for checkpoint in self.checkpoints():
            checkpoint.write_bytes(b"gone")
        saved = contents(self.state)
        out, errors = self.resume(counting(), status=1)
        self.assertEqual((out, contents(self.state)), ("", saved))
        self.assertIn("no checkpoint in state is usable", errors)

    def test_a_full_disk_keeps_the_last_good_checkpoint(self) -> None:
        self.resume(counting())
        self.add("".join(f"word {number}\n" for number in range(5000)))
        limited = subprocess.run(
            [PROGRAM, "topology.yaml", "--state=state"],
            cwd=self.folder,
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
        )
        self.assertEqual(limited.returncode, 1)
        self.assertIn("cannot write a checkpoint", limited.stderr)
        out, errors = self.resume(counting())
        self.assertEqual((len(out.splitlines()), errors), (5002, ""))

    def test_a_replaced_input_is_noticed(self) -> None:
        self.resume(counting())
        for text, cause in ("x\ny\nz\nlonger\n", "replaced or changed"), ("a\n", "truncated or replaced"):
            (self.folder / "in.txt").write_text(text)
            self.assertIn(cause, self.resume(counting(), status=1)[1])

    def test_a_replaced_output_is_noticed(self) -> None:
        topology = chain(READ, node("print", "printer", options={"path": "out.txt"}))
        self.resume(topology)
        (self.folder / "out.txt").write_text("something else\n")
        self.assertIn("out.txt does not hold the 6 bytes", self.resume(topology, status=1)[1])
        self.assertEqual((self.folder / "out.txt").read_text(), "something else\n")

    def test_an_output_may_move_but_not_to_stdout(self) -> None:
        self.resume(chain(READ, node("print", "printer", options={"path": "out.txt"})))
        self.add("c\n")
        self.assertIn(
            'go on with that "path"', self.resume(chain(READ, node("print", "printer")), status=1)[1]
        )
        (self.folder / "out.txt").rename(self.folder / "moved.txt")
        self.resume(chain(READ, node("print", "printer", options={"path": "moved.txt"})))
        self.assertEqual((self.folder / "moved.txt").read_text(), "a\nb\na\nc\n")

    def test_a_changed_script_grouping_is_refused(self) -> None:
        topology = counting()
        for chunk, status in ("return 0", 0), ("return 1", 2):
            topology["streams"][0]["grouping"] = {"type": "custom", "lua": chunk}
            self.resume(topology, status=status)

    def test_what_a_filter_has_buffered_gets_into_the_last_checkpoint(self) -> None:
        grep = node("grep", "pipe", options={"command": ["grep", "a"]})
        again = node("again", "pipe", options={"command": ["cat"], "field": "count"})
        for _ in range(2):
            self.assertEqual(self.resume(chain(READ, grep, node("count", "counter"), again))[0], "2\n")

    def test_all_readers_of_files_go_on(self) -> None:
        topology = counting()
        topology["spouts"].append(node("other", "line-reader", options={"paths": "other.txt"}))
        topology["streams"].append({"from": "other", "to": "count"})
        for run in range(1, 4):
            self.add("b\n")
            self.add("c\n", "other.txt")
            self.assertEqual(self.resume(topology)[0], f"a\t2\nb\t{run + 1}\nc\t{run}\n")

    def test_a_second_run_is_locked_out_and_a_signal_stops_the_first_at_a_checkpoint(self) -> None:
        topology = chain({**READ, "options": {"paths": "in.txt", "follow": True}}, node("print", "printer"))
        first = self.start(topology, "--state=state")
        self.assertEqual([opened(first.stdout).readline() for _ in range(3)], ["a\n", "b\n", "a\n"])
        wait_until(self.checkpoints)
        self.assertIn("in use by another run", self.resume(topology, status=1)[1])
        first.terminate()
        self.assertIn("stopped at a checkpoint", self.finish(first, 128 + signal.SIGTERM)[1])
        self.add("c\n")
        self.assertEqual(opened(self.start(topology, "--state=state").stdout).readline(), "c\n")


class VersionOneTest(ProcessTest):
    """Every release must go on from the checkpoints in this folder, which never changes."""

    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(ROOT / "tests/checkpoints/version-1", self.folder, dirs_exist_ok=True)

    def outputs(self, *arguments: str) -> dict[str, list[bytes]]:
        done = subprocess.run([PROGRAM, *arguments], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotIn("unusable", done.stderr)
        return {name: sorted(text.splitlines()) for name, text in contents(self.folder / "out").items()}

    def emitted(self, spout: str) -> int:
        return int(self.stats()["components"][spout]["emitted"])

    def test_files(self) -> None:
        with (self.folder / "events.csv").open("a") as events:
            events.write((self.folder / "later-events.csv").read_text())
        resumed = self.outputs("files.yaml", "--state=files", "--stats-json=stats.json")
        self.assertEqual(self.emitted("read"), 20)
        self.assertEqual(resumed, self.outputs("files.yaml"))

    def test_clock(self) -> None:
        resumed = self.outputs("simulate", "clock.yaml", "--state=clock", "--stats-json=stats.json")
        self.assertEqual(self.emitted("words"), 6)
        self.assertEqual(resumed, self.outputs("simulate", "clock.yaml"))

    def test_blobs(self) -> None:
        resumed = self.outputs("blobs.yaml", "--state=blobs", "--stats-json=stats.json")
        self.assertEqual(self.emitted("load"), 0)
        self.assertEqual(resumed, self.outputs("blobs.yaml"))

    def test_a_damaged_blob_is_noticed(self) -> None:
        *older, _ = sorted(self.folder.glob("blobs/checkpoint-*"))
        for checkpoint in older:
            checkpoint.unlink()
        blob = next(self.folder.glob("blobs/blob-*"))
        blob.write_bytes(blob.read_bytes().replace(b"k1", b"k2"))
        done = subprocess.run([PROGRAM, "blobs.yaml", "--state=blobs"], cwd=self.folder, capture_output=True)
        self.assertEqual(done.returncode, 1)
        self.assertIn(f"{blob.name} is damaged".encode(), done.stderr)

    def test_follow(self) -> None:
        with (self.folder / "names.txt").open("a") as names:
            names.write("u10\n")
        process = self.enterContext(
            subprocess.Popen([PROGRAM, "follow.yaml", "--state=follow"], cwd=self.folder)
        )
        self.addCleanup(process.kill)
        output = self.folder / "out/followed.csv"
        wait_until(lambda: "u10" in output.read_text())
        self.assertEqual(output.read_text().split(), ["line", "u1", "u2", "u2", "u9", "u10"])
