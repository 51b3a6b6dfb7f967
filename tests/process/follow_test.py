"""line-reader with `follow`, while its files grow and are rotated, and across runs with --state."""

import contextlib
import gzip
import os
import resource
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import PROGRAM, Json, ProcessTest, chain, node, opened


def add(file: Path, text: str) -> None:
    with file.open("a") as out:
        out.write(text)


def rename(log: Path) -> None:
    log.rename(log.with_name("app.log.1"))


def copy_and_truncate(log: Path) -> None:
    shutil.copy(log, log.with_name("app.log.1"))
    log.write_text("")


def rename_keeping_extension(log: Path) -> None:
    log.rename(log.with_name("app-2026-03-02.log"))


def copy_keeping_extension(log: Path) -> None:
    shutil.copy(log, log.with_name("app.1.log"))
    log.write_text("")


def rename_and_copy(log: Path) -> None:
    """logrotate's renamecopy."""
    staged = log.rename(log.with_name("app.log.tmp"))
    shutil.copy(staged, log.with_name("app.log.1"))
    staged.unlink()


def rename_and_compress(log: Path) -> None:
    log.with_name("app.log.1.gz").write_bytes(gzip.compress(log.read_bytes()))
    log.unlink()


def rotate_into(folder: Path, log: Path, how: str) -> None:
    """logrotate's olddir."""
    folder.mkdir(parents=True, exist_ok=True)
    rotated = folder / f"app.log.{len(list(folder.iterdir())) + 1}"
    if how == "rename":
        log.rename(rotated)
    elif how == "copytruncate":
        shutil.copy(log, rotated)
    else:
        staged = log.rename(log.with_name("app.log.tmp"))
        shutil.copy(staged, rotated)
        staged.unlink()
    log.write_text("")


@contextlib.contextmanager
def paused(process: "subprocess.Popen[str]") -> Iterator[None]:
    process.send_signal(signal.SIGSTOP)
    os.waitpid(process.pid, os.WUNTRACED)
    yield
    process.send_signal(signal.SIGCONT)


def following(paths: str | list[str], printer: Json | None = None, **options: object) -> Json:
    read = node("read", "line-reader", options={"paths": paths, "follow": True, **options})
    return chain(read, node("print", "printer", options=printer or {}))


ROTATIONS: list[Callable[[Path], None]] = [
    rename,
    copy_and_truncate,
    rename_keeping_extension,
    copy_keeping_extension,
    rename_and_copy,
]


class FollowTest(ProcessTest):
    def setUp(self) -> None:
        super().setUp()
        self.log = self.folder / "app.log"

    def follow(self, *options: str, paths: str = "app.log") -> "subprocess.Popen[str]":
        return self.start(following(paths), *options)

    def expect(self, process: "subprocess.Popen[str]", *lines: str) -> None:
        self.assertEqual([opened(process.stdout).readline() for _ in lines], [f"{line}\n" for line in lines])

    def stop(self, process: "subprocess.Popen[str]") -> str:
        """Demands that there were no further rows, and gives stderr."""
        process.terminate()
        self.assertEqual(opened(process.stdout).read(), "")
        self.assertEqual(process.wait(), 128 + signal.SIGTERM)
        return opened(process.stderr).read()

    def clear(self) -> None:
        shutil.rmtree(self.folder)
        self.folder.mkdir()

    def test_a_quiet_file_keeps_its_time_for_the_next_run(self) -> None:
        window = {"length": "1s", "time": "ts", "lag": "0s"}
        topology = chain(
            node("read", "line-reader", options={"paths": "*.log", "follow": True}),
            node("parse", "json-parser", options={"fields": ["ts"]}),
            node("count", "aggregate", options={"compute": {"n": "count()"}, "window": window}),
            node("print", "printer"),
        )
        add(self.folder / "ahead.log", '{"ts": 0}\n{"ts": 60000}\n')
        for time_behind, row in (1000, "0\t1000\t2"), (2000, "1000\t2000\t2"):
            add(self.log, f'{{"ts": {time_behind - 1}}}\n{{"ts": {time_behind}}}\n')
            process = self.start(topology, "--state=state")
            self.expect(process, row)
            self.stop(process)

    def test_a_line_waits_for_its_end(self) -> None:
        add(self.log, "\ufeffone\r\ntw")
        process = self.follow()
        self.expect(process, "one")
        add(self.log, "o\r\n")
        self.expect(process, "two")
        self.stop(process)

    def test_files_may_appear_later(self) -> None:
        process = self.follow(paths="*.log")
        self.assertIn("waiting for one", opened(process.stderr).readline())
        for name in "b", "a":
            add(self.folder / f"{name}.log", f"from {name}\n")
            self.expect(process, f"from {name}")
        self.stop(process)

    def test_a_rotation_loses_and_repeats_nothing(self) -> None:
        for rotate in ROTATIONS:
            for paths in "app.log", "app*":
                with self.subTest(rotate.__name__, paths=paths):
                    self.clear()
                    add(self.log, "one\n")
                    process = self.follow(paths=paths)
                    self.expect(process, "one")
                    add(self.log, "two\n")
                    rotate(self.log)
                    add(self.log, "three, which is longer than the old file\n")
                    self.expect(process, "two", "three, which is longer than the old file")
                    self.assertEqual(self.stop(process), "")

    def pause_on_an_empty_log(self) -> "subprocess.Popen[str]":
        add(self.log, "")
        add(self.folder / "other.log", "seen\n")
        process = self.follow(paths="*.log")
        self.expect(process, "seen")
        process.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, process.pid, os.WSTOPPED)
        return process

    def copy_log(self) -> None:
        """Dates the copy exactly, since the clock that dates files lags by up to a tick."""
        os.utime(shutil.copy(self.log, self.folder / "app.log.1"), ns=(time.time_ns(),) * 2)

    def test_an_empty_log_may_be_filled_rotated_and_filled_again_unseen(self) -> None:
        process = self.pause_on_an_empty_log()
        add(self.log, "one\n")
        self.copy_log()
        self.log.write_text("two\n")
        process.send_signal(signal.SIGCONT)
        self.expect(process, "one", "two")
        self.assertEqual(self.stop(process), "")

    def test_a_copy_that_awaits_the_truncation_is_no_missed_generation(self) -> None:
        process = self.pause_on_an_empty_log()
        add(self.log, "one\n")
        self.copy_log()
        process.send_signal(signal.SIGCONT)
        self.expect(process, "one")
        self.log.write_text("two\n")
        self.expect(process, "two")
        self.assertEqual(self.stop(process), "")

    def test_a_truncation_starts_over_and_is_told(self) -> None:
        add(self.log, "one\ntwo\n")
        process = self.follow()
        self.expect(process, "one", "two")
        self.log.write_text("new\n")
        self.expect(process, "new")
        self.assertIn("was truncated, and no copy lies beside it", self.stop(process))

    def test_a_rotation_between_runs_loses_and_repeats_nothing(self) -> None:
        for rotate in *ROTATIONS, rename_and_compress:
            with self.subTest(rotate.__name__):
                self.clear()
                add(self.log, "one\n")
                process = self.follow("--state=state")
                self.expect(process, "one")
                self.stop(process)
                add(self.log, "two\n")
                rotate(self.log)
                add(self.log, "three\n")
                process = self.follow("--state=state")
                self.expect(process, "two", "three")
                self.assertNotIn("warning", self.stop(process))

    def leave_checkpoint(self, paths: str) -> None:
        """The run outlasts a tick of the clock that dates files, so later ones are dated after it."""
        self.finish(self.follow("--state=state", "--duration=50ms", paths=paths), 0)

    def test_a_log_that_is_begun_and_rotated_between_runs_is_read(self) -> None:
        for paths in "app.log", "*.log":
            for rotate in rename, copy_and_truncate:
                with self.subTest(rotate.__name__, paths=paths):
                    self.clear()
                    add(self.folder / "app.log.2", "from before the first run\n")
                    self.leave_checkpoint(paths)
                    add(self.log, "one\n")
                    rotate(self.log)
                    add(self.log, "two\n")
                    process = self.follow("--state=state", paths=paths)
                    self.expect(process, "one", "two")
                    self.assertNotIn("warning", self.stop(process))

    def test_generations_that_were_compressed_unseen_are_read(self) -> None:
        self.leave_checkpoint("app.log")
        for number, line in (2, "one"), (1, "two"):
            add(self.log, line + "\n")
            rotated = self.log.rename(self.folder / f"app.log.{number}")
            probe = self.folder / "probe"
            while probe.touch() or probe.stat().st_mtime_ns <= rotated.stat().st_mtime_ns:
                time.sleep(0.001)
            subprocess.run(["gzip", rotated], check=True)
        for lines in ["one", "two", "three"], ["four"]:
            add(self.log, lines[-1] + "\n")
            process = self.follow("--state=state")
            self.expect(process, *lines)
            self.assertNotIn("warning", self.stop(process))

    def test_a_generation_needs_no_successor_to_be_read(self) -> None:
        for paths in "app.log", "*.log":
            with self.subTest(paths=paths):
                self.clear()
                self.leave_checkpoint(paths)
                add(self.log, "one\n")
                rename(self.log)
                process = self.follow("--state=state", paths=paths)
                self.expect(process, "one")
                self.stop(process)

    def test_a_copy_takes_the_place_of_a_log_that_is_deleted_behind_it(self) -> None:
        add(self.log, "one\n")
        process = self.follow("--state=state", paths="app*")
        self.expect(process, "one")
        staged = self.log.rename(self.folder / "app.log.tmp")
        add(staged, "two\nlast, with no line end")
        self.expect(process, "two")
        shutil.copy(staged, self.folder / "app.log.1")
        add(self.log, "three\n")
        self.expect(process, "three")
        staged.unlink()
        self.expect(process, "last, with no line end")
        self.assertNotIn("warning", self.stop(process))
        add(self.log, "four\n")
        process = self.follow("--state=state", paths="app*")
        self.expect(process, "four")
        self.assertNotIn("warning", self.stop(process))

    def test_a_rotated_log_that_still_matches_gives_its_last_line(self) -> None:
        add(self.log, "one\nlast")
        process = self.follow(paths="app*")
        self.expect(process, "one")
        rename(self.log)
        add(self.log, "two\n")
        self.expect(process, "two", "last")
        self.stop(process)

    def test_a_log_that_is_found_between_its_copy_and_its_truncation_is_read_once(self) -> None:
        add(self.log, "one\n")
        self.copy_log()
        add(self.log, "two\n")
        process = self.follow(paths="app*")
        self.expect(process, "one", "two")
        self.log.write_text("three\n")
        self.expect(process, "three")
        self.assertEqual(self.stop(process), "")

    def test_a_rotation_into_another_folder_loses_and_repeats_nothing(self) -> None:
        log = self.folder / "var/app/app.log"
        for old, options in ("var/app/old", {}), ("var/old", {}), ("far/off", {"olddir": "../../far/off"}):
            for how in "rename", "copytruncate", "renamecopy":
                with self.subTest(how, old=old):
                    self.clear()
                    log.parent.mkdir(parents=True)
                    topology = following("var/app/*.log", **options)
                    add(log, "one\n")
                    process = self.start(topology, "--state=state")
                    self.expect(process, "one")
                    self.stop(process)
                    for line in "two", "three":
                        add(log, line + "\n")
                        rotate_into(self.folder / old, log, how)
                    add(log, "four\n")
                    process = self.start(topology, "--state=state")
                    self.expect(process, "two", "three", "four")
                    add(log, "five\n")
                    rotate_into(self.folder / old, log, how)
                    add(log, "six\n")
                    self.expect(process, "five", "six")
                    self.assertNotIn("warning", self.stop(process))

    def test_a_log_that_is_truncated_and_copied_again_between_two_looks_is_read_once(self) -> None:
        add(self.log, "one\n")
        process = self.follow()
        self.expect(process, "one")
        with paused(process):
            shutil.copy(self.log, self.folder / "app.log.2")
            self.log.write_text("two\n")
            shutil.copy(self.log, self.folder / "app.log.1")
        self.expect(process, "two")
        self.log.write_text("three\n")
        self.expect(process, "three")
        self.assertEqual(self.stop(process), "")

    def test_a_copy_tells_where_the_generation_behind_it_lies(self) -> None:
        log = self.folder / "var/app/app.log"
        log.parent.mkdir(parents=True)
        add(log, "one\n")
        process = self.follow(paths="var/app/app.log")
        self.expect(process, "one")
        with paused(process):
            for line in "two", "three":
                rotate_into(self.folder / "var/old", log, "renamecopy")
                add(log, line + "\n")
        self.expect(process, "two", "three")
        self.assertEqual(self.stop(process), "")

    def test_a_copy_is_found_again_compressed_and_with_the_time_of_its_log(self) -> None:
        self.leave_checkpoint("app.log")
        add(self.log, "one\n")
        written = self.log.stat().st_mtime_ns
        copy = self.log.rename(self.folder / "app.log.1")
        os.utime(copy, ns=(written + 1, written + 1))
        process = self.follow("--state=state")
        self.expect(process, "one")
        self.stop(process)
        add(copy, "two\n")
        os.utime(copy, ns=(written, written))
        subprocess.run(["gzip", copy], check=True)
        process = self.follow("--state=state")
        self.expect(process, "two")
        self.stop(process)

    def test_the_rotations_of_a_namesake_are_not_taken(self) -> None:
        self.leave_checkpoint("app.log")
        (self.folder / "other").mkdir()
        for name in "other/app.log.1", "other/app.log", "app.log":
            add(self.folder / name, name + "\n")
        process = self.follow("--state=state")
        self.expect(process, "app.log")
        self.assertNotIn("warning", self.stop(process))

    def test_an_output_that_would_be_followed_is_refused(self) -> None:
        (self.folder / "logs").mkdir()
        (self.folder / "alias").symlink_to("logs")
        (self.folder / "link.txt").symlink_to("logs/new.log")
        (self.folder / "logs/ahead.log").symlink_to("../later.txt")
        add(self.folder / "logs/twin.log", "kept\n")
        (self.folder / "twin.txt").hardlink_to(self.folder / "logs/twin.log")
        for path in (
            "logs/out.log",
            "logs/../alias/out.log",
            "link.txt",
            "later.txt",
            "twin.txt",
            "logs/a.log.1",
        ):
            for command in "run", "check":
                with self.subTest(path, command=command):
                    process = self.start(following("l*s/*.log", {"path": path}), command=command)
                    self.assertIn(f"would read {path}", self.finish(process, 2)[1])
        for flag in "--stats-json", "--report":
            self.assertIn(flag, self.finish(self.follow(f"{flag}=logs/x.log", paths="logs/*.log"), 2)[1])
        self.assertEqual(sorted(file.name for file in self.folder.glob("logs/*")), ["ahead.log", "twin.log"])
        self.finish(self.start(following("logs/*.log", {"path": "logs/out.txt"}), "--duration=1ms"))

    def test_stdout_in_a_file_that_would_be_followed_is_refused(self) -> None:
        self.save(following("*.log"))
        with (self.folder / "out.log").open("w") as out:
            done = subprocess.run(
                [PROGRAM, "topology.yaml"], cwd=self.folder, stdout=out, stderr=subprocess.PIPE
            )
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"out.log, the output of stdout", done.stderr)

    def test_lines_that_end_with_cr_are_named(self) -> None:
        add(self.log, "one\rtwo\r")
        process = self.follow()
        self.assertIn("has a CR but no LF", opened(process.stderr).readline())

    def test_what_may_be_a_rotation_or_another_log_is_named(self) -> None:
        self.leave_checkpoint("app.log")
        add(self.log, "one\n")
        rename_keeping_extension(self.log)
        add(self.log, "two\n")
        process = self.follow("--state=state")
        self.expect(process, "two")
        self.assertIn("app-2026-03-02.log is not read", self.stop(process))

    def test_a_numbered_log_that_begins_like_another_is_read(self) -> None:
        add(self.log, "started\n")
        process = self.follow(paths="*.log")
        self.expect(process, "started")
        add(self.folder / "app-2.log", "started\nsecond\n")
        self.expect(process, "started", "second")
        self.stop(process)

    def test_files_are_followed_past_the_soft_limit_on_open_ones(self) -> None:
        lines = [f"{number:03}" for number in range(200)]
        for line in lines:
            add(self.folder / f"{line}.log", f"{line}\n")
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, limits[1]))
        self.addCleanup(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        process = self.follow("--state=state", paths="*.log")
        self.assertEqual(sorted(opened(process.stdout).readline().strip() for _ in lines), lines)
        self.assertNotIn("warning", self.stop(process))

    def test_a_bad_line_is_named_by_its_number_in_its_file(self) -> None:
        add(self.log, "one\n")
        process = self.follow()
        self.expect(process, "one")
        rename(self.log)
        self.log.write_bytes(b"two\n\xff\n")
        self.assertIn("app.log:2: ", self.finish(process, 1)[1])
