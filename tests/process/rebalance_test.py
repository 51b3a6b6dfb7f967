"""SIGHUP, sent to a run in progress."""

import os
import signal
import subprocess

from harness import Json, ProcessTest, chain, echo, echo_and_count, load, node, opened

WORDS = list("abcdefgh")
TWICE_EACH = "".join(f"{word}\t2\n" for word in WORDS)


def counting(parallelism: int, **keys: object) -> Json:
    return echo_and_count(parallelism=parallelism, numTasks=4, **keys)


class RebalanceTest(ProcessTest):
    def begin(self) -> "subprocess.Popen[str]":
        process = self.start(counting(1), "--stats-json=stats.json")
        echo(process, *WORDS)
        return process

    def hang_up(self, process: "subprocess.Popen[str]") -> str:
        """Gives all that it says of the file."""
        process.send_signal(signal.SIGHUP)
        said = ""
        for line in opened(process.stderr):
            said += line
            if line.startswith("storm-run: ") and "rebalance" in line:
                break
        return said

    def end_with(self, process: "subprocess.Popen[str]", executors: list[list[int]]) -> None:
        echo(process, *WORDS)
        self.assertEqual(self.finish(process), (TWICE_EACH, ""))
        self.assertEqual(
            [each["tasks"] for each in self.stats()["components"]["count"]["executors"]], executors
        )

    def test_state_is_kept_as_executors_come_and_go(self) -> None:
        process = self.begin()
        self.save(counting(4))
        self.assertIn('rebalanced "count" from 1 to 4 executors', self.hang_up(process))
        self.save(counting(2))
        self.assertIn('rebalanced "count" from 4 to 2 executors', self.hang_up(process))
        self.end_with(process, [[0, 1], [2, 3]])

    def test_no_tuple_is_lost_while_queues_are_full(self) -> None:
        def busy(parallelism: int) -> Json:
            sized = {"parallelism": parallelism, "numTasks": 6}
            topology = chain(
                load(100_000, "1d", keys=20),
                node("step", "work", cost="100us", **sized),
                node("count", "counter", **sized),
                node("print", "printer"),
            )
            return topology | {"config": {"topology.executor.receive.buffer.size": 64}}

        for command in ("run", "simulate"):
            process = self.start(busy(1), "--stats-json=stats.json", "--watch", command=command)
            opened(process.stderr).readline()
            for parallelism in (6, 2, 5, 1, 3):
                self.save(busy(parallelism))
                self.assertIn(f"to {parallelism} executor", self.hang_up(process))
            process.terminate()
            counts = [int(line.split()[1]) for line in self.finish(process, 143)[0].splitlines()]
            self.assertEqual(len(counts), 20)
            self.assertEqual(sum(counts), self.stats()["components"]["load"]["emitted"])

    def test_the_first_parallelism_can_be_restored(self) -> None:
        process = self.begin()
        self.assertIn("nothing is rebalanced", self.hang_up(process))
        for parallelism in (3, 1):
            self.save(counting(parallelism))
            self.assertIn(f"to {parallelism} executor", self.hang_up(process))
        self.end_with(process, [[0, 1, 2, 3]])

    def test_an_invalid_or_missing_file_is_refused(self) -> None:
        process = self.begin()
        (self.folder / "topology.yaml").write_text("spouts: [")
        self.assertRegex(self.hang_up(process), r"(?s)topology\.yaml:\d.*refused")
        (self.folder / "topology.yaml").unlink()
        self.assertRegex(self.hang_up(process), r"(?s)topology\.yaml.*refused")
        self.end_with(process, [[0, 1, 2, 3]])

    def test_any_other_change_is_refused_whole(self) -> None:
        process = self.begin()
        self.save(counting(2, cost="1ms"))
        self.assertRegex(self.hang_up(process), r'(?s)only "parallelism" can.*refused')
        self.end_with(process, [[0, 1, 2, 3]])

    def test_a_hint_above_the_tasks_is_refused(self) -> None:
        process = self.begin()
        self.save(counting(5))
        self.assertIn('parallelism 5 is refused: "count" has only 4 tasks', self.hang_up(process))
        self.end_with(process, [[0, 1, 2, 3]])

    def test_a_lost_terminal_acts_as_sigterm(self) -> None:
        controller, terminal = os.openpty()
        process = self.start(counting(1), "--watch", terminal=terminal)
        os.close(terminal)
        echo(process, *WORDS, *WORDS)
        os.close(controller)
        self.assertEqual(opened(process.stdout).read(), TWICE_EACH)
        self.assertEqual(process.wait(), 143)
