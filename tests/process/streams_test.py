"""Holds windows and keyed operators to plain references, in unbroken runs and through faults.

STREAMS_TRIALS is the number of jobs of each kind, and STREAMS_SEED the first seed.
"""

import json
import os
import resource
import shutil
import signal

from harness import PATIENCE_S, ProcessTest
from stream_jobs import KINDS, StreamJob

TRIALS = int(os.environ.get("STREAMS_TRIALS", "3" if os.environ.get("STORM_SANITIZE") else "16"))
SEED = int(os.environ.get("STREAMS_SEED", "1"))


class StreamsTest(ProcessTest):
    def for_jobs(self, trials, check):
        for kind in KINDS:
            for seed in range(SEED, SEED + trials):
                signal.alarm(PATIENCE_S)
                shutil.rmtree(self.folder / "state", ignore_errors=True)
                job = StreamJob(kind, f"{kind.__name__} {seed}", self.folder)
                self.save(job.topology)
                with self.subTest(kind.__name__, seed=seed):
                    check(job)
                    printed = job.printed()
                    wrong = sorted(set(printed) ^ set(job.expected))[:6]
                    self.assertTrue(printed == job.expected, f"{wrong} in {json.dumps(job.topology)}")

    def execute(self, command, *options, disk=resource.RLIM_INFINITY):
        done = self.invoke(
            command, "topology.yaml", *options, status=None, limits={resource.RLIMIT_FSIZE: disk}
        )
        is_full = done.returncode == 1 and "File too large" in done.stderr
        self.assertTrue(done.returncode == 0 or is_full, done.stderr)

    def test_any_shape_gives_the_rows_of_the_reference(self):
        self.for_jobs(TRIALS, lambda job: self.execute("run", f"--threads={job.random.choice([1, 2, 8])}"))

    def test_crashes_torn_writes_and_full_disks_change_no_row(self):
        self.for_jobs((TRIALS + 3) // 4, self.simulate_through_faults)

    def test_other_numbers_of_tasks_in_each_run_change_no_row(self):
        self.for_jobs((TRIALS + 1) // 2, self.simulate_with_changing_tasks)

    def simulate_with_changing_tasks(self, job):
        job.topology["config"]["storm-run.batch.size"] = 7
        for reader in job.topology["spouts"]:
            reader["cost"] = "1ms"
        for is_last in [False] * 4 + [True]:
            for component in job.topology["spouts"] + job.topology["bolts"]:
                component["parallelism"] = component["numTasks"] = job.random.choice([1, 2, 3, 7])
            self.save(job.topology)
            stop = [] if is_last else [f"--duration={job.random.randint(1, 120)}ms"]
            self.execute("simulate", "--state=state", *stop)

    def simulate_through_faults(self, job):
        """On the virtual clock, so a seed has its faults at the same rows every time."""
        for reader in job.topology["spouts"]:
            reader["cost"] = "1ms"
        job.topology["config"]["storm-run.batch.size"] = 7
        self.save(job.topology)
        self.execute("simulate", "--state=state", "--duration=20ms")
        for _ in range(6):
            fault = job.random.choice(["none", "crash", "torn write", "full disk"])
            disk = job.random.randrange(20_000) if fault == "full disk" else resource.RLIM_INFINITY
            before = set((self.folder / "state").iterdir())
            self.execute("simulate", "--state=state", f"--duration={job.random.randint(1, 150)}ms", disk=disk)
            written = sorted(set((self.folder / "state").iterdir()) - before)
            if fault == "crash":
                for file in written:
                    if file.name.startswith("checkpoint-"):
                        file.rename(file.with_name("unfinished-checkpoint"))
            elif fault == "torn write" and written:
                file = job.random.choice(written)
                os.truncate(file, job.random.randrange(file.stat().st_size))
        self.execute("simulate", "--state=state")
