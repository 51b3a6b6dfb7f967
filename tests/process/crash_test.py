"""Kills runs at seeded moments, and demands the output of an unbroken run once they have been resumed.

CRASH_KILLS is the number of kills for each topology, and CRASH_SEED the seed.
"""

import json
import os
import random
import signal
import subprocess
import time

from harness import PROGRAM, ROOT, ProcessTest, text_of

KILLS = int(os.environ.get("CRASH_KILLS", "5"))
SEED = int(os.environ.get("CRASH_SEED", "1"))


class CrashTest(ProcessTest):
    def setUp(self) -> None:
        super().setUp()
        self.random = random.Random(SEED)

    def launch(self, arguments: list[str], state: str) -> "subprocess.Popen[bytes]":
        options = [f"--state={state}", "--checkpoint-interval=1ms", "--set=config.storm-run.batch.size=200"]
        output = f"--set=print.options.path={self.folder / state}.csv"
        return subprocess.Popen(
            [PROGRAM, *arguments, *options, output], cwd=self.folder, stderr=subprocess.PIPE
        )

    def kill_at_random(self, process: "subprocess.Popen[bytes]", state: str, seconds: float) -> None:
        """Half the time, it waits on for a checkpoint to be half written."""
        time.sleep(self.random.uniform(0, seconds))
        in_checkpoint = self.random.random() < 0.5
        while (
            in_checkpoint
            and process.poll() is None
            and not (self.folder / state / "unfinished-checkpoint").exists()
        ):
            pass
        process.kill()

    def assert_survives(self, sample: str, *options: str) -> None:
        arguments = [str(ROOT / "topologies" / sample), *options]
        began = time.monotonic()
        unbroken = self.launch(arguments, "unbroken")
        _, errors = unbroken.communicate()
        self.assertEqual(unbroken.returncode, 0, errors)
        seconds = time.monotonic() - began
        expected = (self.folder / "unbroken.csv").read_text()
        self.assertGreater(expected.count("\n"), 40)
        kills = trial = 0
        while kills < KILLS:
            trial += 1
            state = f"state-{trial}"
            signal.alarm(240)
            for is_last in [False] * self.random.randint(1, 3) + [True]:
                process = self.launch(arguments, state)
                if not is_last:
                    self.kill_at_random(process, state, seconds * 0.8)
                _, errors = process.communicate()
                self.assertIn(process.returncode, (0, -signal.SIGKILL), errors)
                self.assertNotIn(b"warning", errors)
                kills += process.returncode != 0
            self.assertTrue((self.folder / f"{state}.csv").read_text() == expected, f"trial {trial} differs")

    def test_word_count(self) -> None:
        lines = [" ".join(f"w{int(self.random.paretovariate(0.6))}" for _ in range(8)) for _ in range(40_000)]
        self.assert_survives(
            "word-count.yaml", self.write("text.txt", text_of(lines)), "--set=read.parallelism=2"
        )

    def test_windowed_hashtags(self) -> None:
        posts = [
            json.dumps(
                {"ts": 20 * n + self.random.randrange(5000), "text": f"#t{self.random.randrange(300)}"}
            )
            for n in range(30_000)
        ]
        fewer = [f"--set={id}.parallelism=3" for id in ("parse", "count", "rank-part")]
        self.assert_survives("trending-hashtags.yaml", self.write("posts.jsonl", text_of(posts)), *fewer)

    def test_sessions_that_spill(self) -> None:
        log = [
            f"10.0.0.{self.random.randrange(2000)} - - "
            f"[02/Mar/2026:{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02} +0000] "
            f'"GET /{self.random.randrange(9)} HTTP/1.1" 200 1 "-" "-"'
            for n in range(30_000)
        ]
        memory = "--set=visits.options.memory=256KiB"
        self.assert_survives("visits.yaml", self.write("access.log", text_of(log)), memory)

    def test_join_that_spills(self) -> None:
        orders = (f"{self.random.randrange(6000)},{n}" for n in range(80_000))
        self.write("orders.csv", text_of(["customer,amount", *orders]))
        self.write("customers.csv", text_of(["id,country", *(f"{n},c{n % 50}" for n in range(5000))]))
        inputs = [f"--input={reader}={reader}.csv" for reader in ("orders", "customers")]
        self.assert_survives("revenue-by-country.yaml", *inputs, "--set=join.options.memory=1MiB")
