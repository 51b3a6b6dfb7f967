"""A run with far more work before it than a test has patience for still saves its state and stops."""

import signal
import subprocess

from harness import Json, ProcessTest, chain, node, opened, wait_until

PRINT = node("print", "printer")
SLOW = node("slow", "work", cost="20ms")
READERS = {
    "lines": node("read", "line-reader", options={"paths": "in.txt"}),
    "followed": node("read", "line-reader", options={"paths": "in.txt", "follow": True}),
    "csv": node("read", "csv-reader", options={"paths": "in.txt", "fields": ["line"], "header": False}),
}


class SlowBoltTest(ProcessTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "in.txt").write_text("".join(f"{n}\n" for n in range(100_000)))

    def interrupt(self, topology: Json, *options: str) -> list[int]:
        """Gives the numbers that it printed."""
        process = self.start(topology, *options)
        lines = [opened(process.stdout).readline() for _ in range(10)]
        process.send_signal(signal.SIGTERM)
        lines += opened(process.stdout).readlines()
        self.assertEqual(process.wait(), 143)
        return [int(line) for line in lines]

    def test_little_is_left_to_drain_and_the_next_run_goes_on_from_there(self) -> None:
        for name, reader in READERS.items():
            with self.subTest(name):
                topology = chain(reader, node("fast", "work"), SLOW, PRINT)
                numbers = self.interrupt(topology, f"--state={name}") + self.interrupt(
                    topology, f"--state={name}"
                )
                self.assertEqual(numbers, list(range(len(numbers))))
                self.assertLess(len(numbers), 2000)

    def test_behind_a_filter_that_has_dropped_all_so_far(self) -> None:
        pick = node("pick", "filter", options={"where": "line >= 50000"})
        self.assertLess(
            len(self.interrupt(chain(READERS["lines"], pick, SLOW | {"cost": "1ms"}, PRINT))), 8000
        )

    def test_results_that_are_in_a_checkpoint_are_left_to_the_next_run(self) -> None:
        keys = node("keys", "map", options={"keep": [], "set": {"line": "line"}})
        topology = chain(READERS["lines"], node("count", "counter"), keys, SLOW, PRINT)
        self.assertLess(len(self.interrupt(topology, "--state=state")), 2000)

    def test_checkpoints_keep_coming(self) -> None:
        self.start(chain(READERS["lines"], SLOW, PRINT), "--state=state", "--checkpoint-interval=100ms")
        wait_until(lambda: any(int(file.name[-12:]) > 3 for file in self.folder.glob("state/checkpoint-*")))

    def test_duration(self) -> None:
        out, _ = self.finish(self.start(chain(READERS["lines"], SLOW, PRINT), "--duration=200ms"))
        self.assertLess(out.count("\n"), 1000)


class FloodTest(ProcessTest):
    def test_a_signal_interrupts_a_flood_of_closing_windows(self) -> None:
        rows = [["a", f"{year}-01-01T00:00:00Z"] for year in range(2026, 3026)]
        (self.folder / "in.csv").write_text("".join(",".join(row) + "\n" for row in [["k", "t"], *rows]))
        read = node(
            "read", "csv-reader", options={"paths": "in.csv", "fields": ["k", "t"], "types": {"t": "time"}}
        )
        window = {"length": "1d", "slide": "1s", "time": "t", "lag": "0s"}
        count = node("count", "counter", options={"by": "k", "window": window})
        for options, advice in ([], "incomplete"), (["--state=state"], "goes on from the last checkpoint"):
            process: subprocess.Popen[str] = self.start(chain(read, count, PRINT), *options)
            self.assertTrue(opened(process.stdout).readline())
            process.send_signal(signal.SIGINT)
            _, err = self.finish(process, 130)
            self.assertIn('"count" was still closing windows', err)
            self.assertIn(advice, err)
