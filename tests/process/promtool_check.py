"""Prometheus's own linter on the metrics. Needs promtool: ./dev test-views."""

import subprocess

from harness import (
    AWKWARD_NAME,
    ProcessTest,
    chain,
    fetch,
    free_port,
    listening_addresses,
    load,
    node,
    wait_until,
)


class PromtoolCheck(ProcessTest):
    def test_promtool_accepts_the_metrics(self) -> None:
        topology = chain(
            load(100, "1d"), node("step", "work", cost="1ms"), node("end", "discard"), name=AWKWARD_NAME
        )
        for command in ("run", "simulate"):
            port = free_port()
            process = self.start(topology, f"--metrics-port={port}", "--stats-interval=50ms", command=command)
            self.check_served(port)
            process.terminate()
            self.finish(process, 143)

    def check_served(self, port: int) -> None:
        wait_until(lambda: listening_addresses(port))
        first = fetch(port)[1]
        wait_until(lambda: fetch(port)[1] != first)
        for text in (first, fetch(port)[1]):
            self.assertIn("storm_capacity_ratio{", text)
            checked = subprocess.run(
                ["promtool", "check", "metrics"], input=text.encode(), capture_output=True
            )
            self.assertEqual((checked.returncode, checked.stdout + checked.stderr), (0, b""))
