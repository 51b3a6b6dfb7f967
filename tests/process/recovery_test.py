"""What a submitted run does when its processes die, on the mock of Storm."""

import os
import random

from harness import Json, append, node, text_of
from submitting import COUNT, LINES, PRINT, READ, RELAY, MockClusterTest, picky, small_batches, tracked

COORDINATOR = "storm-run-coordinator"
CONTROL = "storm-run:control"
OFTEN = "--checkpoint-interval=20ms"
SLOW = node("slow", "work", parallelism=2, cost="400us")
TRIALS = int(os.environ.get("RECOVERY_TRIALS", "1" if os.environ.get("STORM_SANITIZE") else "3"))
WINDOW = {"length": "1s", "time": "ts", "lag": "100ms"}


def to_file(**options: object) -> Json:
    return node("print", "printer", parallelism=2, options={"path": "out.csv", **options})


def events(component: str, **options: object) -> Json:
    return node(
        component, "csv-reader", options={"paths": f"{component}*.csv", "types": {"ts": "int"}, **options}
    )


def joined(join: str) -> Json:
    """Clicks with the user that each has, which is read first."""
    inputs = [{"from": "slow", "key": ["user"]}, {"from": "users", "key": ["name"], "prefix": "u_"}]
    bolt = node("join", join, parallelism=2, options={"inputs": inputs})
    topology = small_batches(events("clicks", after="users"), SLOW, bolt, to_file())
    topology["spouts"].append(node("users", "csv-reader", options={"paths": "users.csv"}))
    topology["streams"].append({"from": "users", "to": "join"})
    return topology


def windowed() -> Json:
    options = {"by": "user", "compute": {"n": "count()"}, "window": WINDOW}
    topology = small_batches(
        {**events("clicks"), "parallelism": 2},
        SLOW,
        node("count", "aggregate", parallelism=2, options=options),
        to_file(),
    )
    topology["streams"][1]["combine"] = True
    return topology


JOBS = {
    "lines": tracked(small_batches({**READ, "parallelism": 2}, SLOW, to_file())),
    "totals": small_batches(READ, SLOW, COUNT, to_file(sort="line")),
    "windows": windowed(),
    "co-group": joined("co-group"),
    "hash-join": joined("hash-join"),
}


class RecoveryTest(MockClusterTest):
    def setUp(self) -> None:
        super().setUp()
        rng = random.Random(1)
        for part in 1, 2:
            clicks = (f"u{rng.randrange(40)},{10 * n + rng.randrange(150)}\n" for n in range(1500))
            (self.folder / f"clicks-{part}.csv").write_text("user,ts\n" + "".join(clicks))
        (self.folder / "users.csv").write_text("name,land\n" + "".join(f"u{n},l{n % 7}\n" for n in range(35)))

    def take_output(self) -> list[str]:
        rows = sorted((self.folder / "out.csv").read_text().splitlines())
        (self.folder / "out.csv").unlink()
        return rows

    def counts(self) -> Json:
        return {
            name: (each["emitted"], each.get("late")) for name, each in self.stats()["components"].items()
        }

    def test_any_deaths_leave_the_rows_and_the_counts_of_an_unbroken_run(self) -> None:
        for name, topology in JOBS.items():
            self.save(topology)
            self.call("run", "topology.yaml", "--stats-json=stats.json")
            expected = self.take_output(), self.counts()
            ids = [each["id"] for each in topology["spouts"] + topology["bolts"]] + [COORDINATOR]
            for seed in range(TRIALS):
                rng = random.Random(f"{name} {seed}")
                kills = [
                    {"ids": rng.sample(ids, rng.randrange(1, 3)), "after": rng.randrange(10, 60)}
                    for _ in range(2)
                ]
                # Most of these tuples are of checkpoints.
                kills.append({"ids": [rng.choice(ids)], "after": rng.randrange(50, 200), "stream": CONTROL})
                state = [f"--state=state-{name}"] if seed == 1 else []
                with self.subTest(name, seed=seed, kills=kills):
                    _, errors = self.submit(topology, OFTEN, *state, kills=kills, seed=seed, drop=0.002)
                    self.assertIn("all go back to the last checkpoint", errors)
                    self.assertEqual((self.take_output(), self.counts()), expected)

    def test_stdout_gets_each_row_at_least_once(self) -> None:
        rows, errors = self.submit(
            small_batches(READ, SLOW, PRINT), OFTEN, kills=[{"ids": ["print"], "after": 60}]
        )
        self.assertEqual(set(rows), set(LINES))
        self.assertIn("rows that stdout has had since then come again", errors)

    def test_a_folder_goes_from_run_to_submit_and_back(self) -> None:
        self.save(small_batches({**READ, "parallelism": 2}, COUNT, PRINT))
        for times, command in enumerate([["run"], ["submit", "--wait"], ["submit", "--wait"], ["run"]], 1):
            tasks = f"--set=count.numTasks={times + 1}"
            rows, _ = self.call(*command, "topology.yaml", "--state=state", tasks)
            self.assertEqual(sorted(rows), sorted(f"{line}\t{times}" for line in LINES))
            append(self.folder / "lines.txt", text_of(LINES))

    def test_duration_stops_at_a_checkpoint_of_a_folder(self) -> None:
        topology = small_batches(READ, {**SLOW, "cost": "1ms"}, COUNT, PRINT)
        self.assertEqual(self.submit(topology, "--state=state", "--duration=100ms")[0], [])
        read = self.stats()["components"]["read"]["emitted"]
        rows, _ = self.call("run", "topology.yaml", "--state=state", "--stats-json=stats.json")
        self.assertEqual(sorted(rows), sorted(f"{line}\t1" for line in LINES))
        self.assertEqual(read + self.stats()["components"]["read"]["emitted"], len(LINES))

    def test_a_reset_is_not_applied_again_after_a_death(self) -> None:
        topology = small_batches(READ, SLOW, COUNT, PRINT)
        self.submit(topology, "--state=state")
        kills = [{"ids": [COORDINATOR], "after": 60}]
        append(self.folder / "lines.txt", text_of(LINES))
        rows, _ = self.submit(topology, OFTEN, "--state=state", "--reset=count", kills=kills)
        self.assertEqual(set(rows), {f"{line}\t1" for line in LINES})
        self.assertEqual(self.report()["spared"], [])

    def test_a_change_that_the_state_cannot_take_is_refused_before_it_is_submitted(self) -> None:
        self.submit(small_batches(READ, COUNT, PRINT), "--state=state")
        _, errors = self.submit(small_batches(READ, RELAY, PRINT), "--state=state", status=2)
        self.assertIn('the topology no longer has "count"', errors)
        self.assertNotIn("submitted", errors)

    def test_a_checkpoint_that_cannot_be_written_leaves_the_last_good_one(self) -> None:
        topology = small_batches(READ, SLOW, COUNT, to_file())
        kills = [{"ids": [COORDINATOR], "after": 100}]
        _, errors = self.submit(topology, OFTEN, refused_pushes=[2], kills=kills)
        self.assertIn("cannot write a checkpoint to Storm's blob store: the disk is full", errors)
        self.assertEqual(self.take_output(), sorted(["line,count", *(f"{line},1" for line in LINES)]))

    def test_a_script_that_cannot_be_saved_still_runs(self) -> None:
        code = "function process(t) seen = seen or coroutine.create(function() end) emit(t.line) end"
        script = node("keep", "script", options={"lua": code, "fields": ["line"]})
        rows, errors = self.submit(small_batches(READ, SLOW, script, PRINT), OFTEN)
        self.assertEqual(sorted(rows), sorted(LINES))
        self.assertIn("cannot take a checkpoint", errors)

    def test_a_child_is_started_afresh_only_if_it_keeps_nothing_or_the_user_says_so(self) -> None:
        lines = [line for line in LINES if "7" not in line]
        (self.folder / "lines.txt").write_text("\n".join(lines))
        kills = [{"ids": ["slow"], "after": 1, "pushes": 2}]
        for stateless, activates, status in (True, False, 0), (False, False, 1), (False, True, 0):
            with self.subTest(stateless=stateless, activates=activates):
                topology = tracked(small_batches(READ, SLOW, picky(stateless=stateless), PRINT))
                rows, errors = self.submit(topology, OFTEN, status=status, kills=kills, activates=activates)
                if status == 0:
                    self.assertEqual(set(rows), set(lines))
                else:
                    self.assertIn('cannot hold what the shell "picky" keeps', errors)
                self.assertEqual("it starts afresh" in errors, activates)
