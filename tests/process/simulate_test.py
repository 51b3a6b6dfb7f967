"""The virtual clock: runs repeat exactly, and their figures follow from rates and costs."""

import time

from harness import ProcessTest, chain, load, node, send

END = node("end", "discard")


class SimulateTest(ProcessTest):
    def test_the_same_seed_gives_the_same_bytes(self) -> None:
        topology = chain(
            load(2000, "2s", zipf=1),
            node("step", "work", cost="1ms", parallelism=3),
            node("print", "printer"),
        )

        def everything(*options: str) -> list[str]:
            out, err = self.simulate(topology, "--report=report.html", *options)
            return [out, err, *((self.folder / name).read_text() for name in ("stats.json", "report.html"))]

        first = everything("--seed=7")
        self.assertEqual(first[0].count("\n"), 4000)
        self.assertTrue(first == everything("--seed=7", "--threads=3"))
        self.assertTrue(first[0] != everything("--seed=8")[0])

    def test_a_slow_pipe_gives_the_same_bytes_as_a_file(self) -> None:
        topology = chain(
            node("read", "line-reader"),
            node("step", "work", cost="1ms", parallelism=3),
            node("print", "printer"),
        )
        text = "".join(f"line {number}\n" for number in range(3000))
        (self.folder / "input").write_text(text)
        expected = self.simulate(topology, "input", "--stats-interval=100ms")[0], self.stats()

        process = self.start(
            topology, "--stats-json=stats.json", "--stats-interval=100ms", command="simulate"
        )
        for start in range(0, len(text), 3001):
            send(process, text[start : start + 3001])
            time.sleep(0.02)
        self.assertTrue((self.finish(process)[0], self.stats()) == expected)

    def test_capacity_is_rate_times_cost_over_executors(self) -> None:
        for executors, capacity in ((1, 0.8), (4, 0.2)):
            self.simulate(
                chain(load(400, "20s"), node("step", "work", cost="2ms", parallelism=executors), END)
            )
            stats = self.stats()
            self.assertAlmostEqual(stats["components"]["step"]["capacity"], capacity, delta=0.01)
            self.assertAlmostEqual(stats["components"]["step"]["execute_latency_ms"], 2)
            steps = [point["components"]["step"] for point in stats["timeline"]]
            self.assertEqual(sum(step["executed"] for step in steps), 8000)
            for step in steps:
                self.assertAlmostEqual(step["capacity"], capacity, delta=0.02)

    def test_only_a_tuple_that_crosses_workers_pays_the_hop(self) -> None:
        topology = chain(
            node("load", "generator", options={"count": 1}), node("step", "work", cost="10ms"), END
        )
        for workers in (1, 3):
            self.simulate(topology, "--hop=250ms", f"--set=config.topology.workers={workers}")
            stats = self.stats()
            crossings = sum(stats["components"][bolt]["remote"] for bolt in ("step", "end"))
            self.assertEqual(crossings, workers - 1)
            self.assertAlmostEqual(stats["elapsed_s"], 0.01 + 0.25 * crossings, delta=0.002)

    def test_duration_is_virtual_and_the_rest_drains(self) -> None:
        self.simulate(chain(load(2, "1d"), node("step", "work", cost="1s"), END), "--duration=1h")
        stats = self.stats()
        self.assertAlmostEqual(stats["components"]["load"]["emitted"], 7200, delta=1)
        self.assertEqual(stats["components"]["end"]["executed"], stats["components"]["load"]["emitted"])
        self.assertAlmostEqual(stats["elapsed_s"], 7200, delta=2)

    def test_what_cannot_be_taken_in_time_is_backlog(self) -> None:
        small_queues = "--set=config.topology.executor.receive.buffer.size=16"
        for cost, backlog in (("1ms", 10_000), ("100us", 0)):
            self.simulate(chain(load(2000, "10s"), node("step", "work", cost=cost), END), small_queues)
            self.assertAlmostEqual(self.stats()["components"]["load"]["peak_backlog"], backlog, delta=200)
