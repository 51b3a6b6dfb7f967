"""line-reader with `follow`, while its files are rotated, within a run and between runs with --state."""

import contextlib
import gzip
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from followed_logs import FollowingTest, following
from harness import append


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


ROTATIONS: list[Callable[[Path], None]] = [
    rename,
    copy_and_truncate,
    rename_keeping_extension,
    copy_keeping_extension,
    rename_and_copy,
]


class RotationTest(FollowingTest):
    def clear(self) -> None:
        shutil.rmtree(self.folder)
        self.folder.mkdir()

    def follow_an_empty_log(self) -> "subprocess.Popen[str]":
        append(self.log, "")
        append(self.folder / "other.log", "seen\n")
        process = self.follow(paths="*.log")
        self.expect(process, "seen")
        return process

    def copy_log(self) -> None:
        """Dates the copy exactly, since the clock that dates files lags by up to a tick."""
        os.utime(shutil.copy(self.log, self.folder / "app.log.1"), ns=(time.time_ns(),) * 2)

    def leave_checkpoint(self, paths: str) -> None:
        """The run outlasts a tick of the clock that dates files, so later ones are dated after it."""
        self.finish(self.follow("--state=state", "--duration=50ms", paths=paths), 0)

    def test_a_rotation_loses_and_repeats_nothing(self) -> None:
        for rotate in ROTATIONS:
            for paths in "app.log", "app*":
                with self.subTest(rotate.__name__, paths=paths):
                    self.clear()
                    append(self.log, "one\n")
                    process = self.follow(paths=paths)
                    self.expect(process, "one")
                    append(self.log, "two\n")
                    rotate(self.log)
                    append(self.log, "three, which is longer than the old file\n")
                    self.expect(process, "two", "three, which is longer than the old file")
                    self.assertEqual(self.stop(process), "")

    def test_an_empty_log_may_be_filled_rotated_and_filled_again_unseen(self) -> None:
        process = self.follow_an_empty_log()
        with paused(process):
            append(self.log, "one\n")
            self.copy_log()
            self.log.write_text("two\n")
        self.expect(process, "one", "two")
        self.assertEqual(self.stop(process), "")

    def test_a_copy_that_awaits_the_truncation_is_no_missed_generation(self) -> None:
        process = self.follow_an_empty_log()
        with paused(process):
            append(self.log, "one\n")
            self.copy_log()
        self.expect(process, "one")
        self.log.write_text("two\n")
        self.expect(process, "two")
        self.assertEqual(self.stop(process), "")

    def test_a_truncation_starts_over_and_is_told(self) -> None:
        append(self.log, "one\ntwo\n")
        process = self.follow()
        self.expect(process, "one", "two")
        self.log.write_text("new\n")
        self.expect(process, "new")
        self.assertIn("was truncated, and no copy lies beside it", self.stop(process))

    def test_a_rotation_between_runs_loses_and_repeats_nothing(self) -> None:
        for rotate in *ROTATIONS, rename_and_compress:
            with self.subTest(rotate.__name__):
                self.clear()
                append(self.log, "one\n")
                process = self.follow("--state=state")
                self.expect(process, "one")
                self.stop(process)
                append(self.log, "two\n")
                rotate(self.log)
                append(self.log, "three\n")
                process = self.follow("--state=state")
                self.expect(process, "two", "three")
                self.assertNotIn("warning", self.stop(process))

    def test_a_log_that_is_begun_and_rotated_between_runs_is_read(self) -> None:
        for paths in "app.log", "*.log":
            for rotate in rename, copy_and_truncate:
                with self.subTest(rotate.__name__, paths=paths):
                    self.clear()
                    append(self.folder / "app.log.2", "from before the first run\n")
                    self.leave_checkpoint(paths)
                    append(self.log, "one\n")
                    rotate(self.log)
                    append(self.log, "two\n")
                    process = self.follow("--state=state", paths=paths)
                    self.expect(process, "one", "two")
                    self.assertNotIn("warning", self.stop(process))

    def test_generations_that_were_compressed_unseen_are_read(self) -> None:
        self.leave_checkpoint("app.log")
        for number, line in (2, "one"), (1, "two"):
            append(self.log, line + "\n")
            rotated = self.log.rename(self.folder / f"app.log.{number}")
            probe = self.folder / "probe"
            while probe.touch() or probe.stat().st_mtime_ns <= rotated.stat().st_mtime_ns:
                time.sleep(0.001)
            subprocess.run(["gzip", rotated], check=True)
        for lines in ["one", "two", "three"], ["four"]:
            append(self.log, lines[-1] + "\n")
            process = self.follow("--state=state")
            self.expect(process, *lines)
            self.assertNotIn("warning", self.stop(process))

    def test_a_generation_needs_no_successor_to_be_read(self) -> None:
        for paths in "app.log", "*.log":
            with self.subTest(paths=paths):
                self.clear()
                self.leave_checkpoint(paths)
                append(self.log, "one\n")
                rename(self.log)
                process = self.follow("--state=state", paths=paths)
                self.expect(process, "one")
                self.stop(process)

    def test_a_copy_takes_the_place_of_a_log_that_is_deleted_behind_it(self) -> None:
        append(self.log, "one\n")
        process = self.follow("--state=state", paths="app*")
        self.expect(process, "one")
        staged = self.log.rename(self.folder / "app.log.tmp")
        append(staged, "two\nlast, with no line end")
        self.expect(process, "two")
        shutil.copy(staged, self.folder / "app.log.1")
        append(self.log, "three\n")
        self.expect(process, "three")
        staged.unlink()
        self.expect(process, "last, with no line end")
        self.assertNotIn("warning", self.stop(process))
        append(self.log, "four\n")
        process = self.follow("--state=state", paths="app*")
        self.expect(process, "four")
        self.assertNotIn("warning", self.stop(process))

    def test_a_rotated_log_that_still_matches_gives_its_last_line(self) -> None:
        append(self.log, "one\nlast")
        process = self.follow(paths="app*")
        self.expect(process, "one")
        rename(self.log)
        append(self.log, "two\n")
        self.expect(process, "two", "last")
        self.stop(process)

    def test_a_log_that_is_found_between_its_copy_and_its_truncation_is_read_once(self) -> None:
        append(self.log, "one\n")
        self.copy_log()
        append(self.log, "two\n")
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
                    append(log, "one\n")
                    process = self.start(topology, "--state=state")
                    self.expect(process, "one")
                    self.stop(process)
                    for line in "two", "three":
                        append(log, line + "\n")
                        rotate_into(self.folder / old, log, how)
                    append(log, "four\n")
                    process = self.start(topology, "--state=state")
                    self.expect(process, "two", "three", "four")
                    append(log, "five\n")
                    rotate_into(self.folder / old, log, how)
                    append(log, "six\n")
                    self.expect(process, "five", "six")
                    self.assertNotIn("warning", self.stop(process))

    def test_a_log_that_is_truncated_and_copied_again_between_two_looks_is_read_once(self) -> None:
        append(self.log, "one\n")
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
        append(log, "one\n")
        process = self.follow(paths="var/app/app.log")
        self.expect(process, "one")
        with paused(process):
            for line in "two", "three":
                rotate_into(self.folder / "var/old", log, "renamecopy")
                append(log, line + "\n")
        self.expect(process, "two", "three")
        self.assertEqual(self.stop(process), "")

    def test_a_copy_is_found_again_compressed_and_with_the_time_of_its_log(self) -> None:
        self.leave_checkpoint("app.log")
        append(self.log, "one\n")
        written = self.log.stat().st_mtime_ns
        copy = self.log.rename(self.folder / "app.log.1")
        os.utime(copy, ns=(written + 1, written + 1))
        process = self.follow("--state=state")
        self.expect(process, "one")
        self.stop(process)
        append(copy, "two\n")
        os.utime(copy, ns=(written, written))
        subprocess.run(["gzip", copy], check=True)
        process = self.follow("--state=state")
        self.expect(process, "two")
        self.stop(process)

    def test_the_rotations_of_a_namesake_are_not_taken(self) -> None:
        self.leave_checkpoint("app.log")
        (self.folder / "other").mkdir()
        for name in "other/app.log.1", "other/app.log", "app.log":
            append(self.folder / name, name + "\n")
        process = self.follow("--state=state")
        self.expect(process, "app.log")
        self.assertNotIn("warning", self.stop(process))

    def test_what_may_be_a_rotation_or_another_log_is_named(self) -> None:
        self.leave_checkpoint("app.log")
        append(self.log, "one\n")
        rename_keeping_extension(self.log)
        append(self.log, "two\n")
        process = self.follow("--state=state")
        self.expect(process, "two")
        self.assertIn("app-2026-03-02.log is not read", self.stop(process))

    def test_a_numbered_log_that_begins_like_another_is_read(self) -> None:
        append(self.log, "started\n")
        process = self.follow(paths="*.log")
        self.expect(process, "started")
        append(self.folder / "app-2.log", "started\nsecond\n")
        self.expect(process, "started", "second")
        self.stop(process)

    def test_a_bad_line_is_named_by_its_number_in_its_file(self) -> None:
        append(self.log, "one\n")
        process = self.follow()
        self.expect(process, "one")
        rename(self.log)
        self.log.write_bytes(b"two\n\xff\n")
        self.assertIn("app.log:2: ", self.finish(process, 1)[1])
