"""line-reader with `follow`, while its files appear and grow. rotation_test.py has their rotation."""

import resource
import subprocess

from followed_logs import FollowingTest, following
from harness import PROGRAM, append, chain, node, opened


class FollowTest(FollowingTest):
    def test_a_quiet_file_keeps_its_time_for_the_next_run(self) -> None:
        window = {"length": "1s", "time": "ts", "lag": "0s"}
        topology = chain(
            node("read", "line-reader", options={"paths": "*.log", "follow": True}),
            node("parse", "json-parser", options={"fields": ["ts"]}),
            node("count", "aggregate", options={"compute": {"n": "count()"}, "window": window}),
            node("print", "printer"),
        )
        append(self.folder / "ahead.log", '{"ts": 0}\n{"ts": 60000}\n')
        for time_behind, row in (1000, "0\t1000\t2"), (2000, "1000\t2000\t2"):
            append(self.log, f'{{"ts": {time_behind - 1}}}\n{{"ts": {time_behind}}}\n')
            process = self.start(topology, "--state=state")
            self.expect(process, row)
            self.stop(process)

    def test_a_line_waits_for_its_end(self) -> None:
        append(self.log, "\ufeffone\r\ntw")
        process = self.follow()
        self.expect(process, "one")
        append(self.log, "o\r\n")
        self.expect(process, "two")
        self.stop(process)

    def test_files_may_appear_later(self) -> None:
        process = self.follow(paths="*.log")
        self.assertIn("waiting for one", opened(process.stderr).readline())
        for name in "b", "a":
            append(self.folder / f"{name}.log", f"from {name}\n")
            self.expect(process, f"from {name}")
        self.stop(process)

    def test_an_output_that_would_be_followed_is_refused(self) -> None:
        (self.folder / "logs").mkdir()
        (self.folder / "alias").symlink_to("logs")
        (self.folder / "link.txt").symlink_to("logs/new.log")
        (self.folder / "logs/ahead.log").symlink_to("../later.txt")
        append(self.folder / "logs/twin.log", "kept\n")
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
        append(self.log, "one\rtwo\r")
        process = self.follow()
        self.assertIn("has a CR but no LF", opened(process.stderr).readline())

    def test_files_are_followed_past_the_soft_limit_on_open_ones(self) -> None:
        lines = [f"{number:03}" for number in range(200)]
        for line in lines:
            append(self.folder / f"{line}.log", f"{line}\n")
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, limits[1]))
        self.addCleanup(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        process = self.follow("--state=state", paths="*.log")
        self.assertEqual(sorted(opened(process.stdout).readline().strip() for _ in lines), lines)
        self.assertNotIn("warning", self.stop(process))
