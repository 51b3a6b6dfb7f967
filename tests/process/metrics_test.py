"""--metrics-port."""

import socket

from harness import (
    LOOPBACK,
    ProcessTest,
    chain,
    echo,
    echo_and_count,
    fetch,
    free_port,
    listening_addresses,
    node,
    wait_until,
)


class MetricsTest(ProcessTest):
    def test_counts_are_served_on_loopback_while_the_run_lasts(self) -> None:
        port = free_port()
        process = self.start(echo_and_count(parallelism=2), f"--metrics-port={port}", "--stats-interval=10ms")
        echo(process, "a", "b", "a")
        wait_until(lambda: 'storm_executed_total{topology="echo",component="count"} 3\n' in fetch(port)[1])
        self.assertIn('storm_executors{topology="echo",component="count"} 2\n', fetch(port)[1])
        self.assertEqual(fetch(port, "/other")[0], 404)
        self.assertEqual(listening_addresses(port), [LOOPBACK])
        # A client that says nothing does not keep the run from ending.
        with socket.create_connection(("127.0.0.1", port)):
            self.assertEqual(self.finish(process), ("a\t2\nb\t1\n", ""))
        # The port is free again at once.
        self.finish(self.start(echo_and_count(), f"--metrics-port={port}"))

    def test_there_are_zeros_before_the_first_interval_ends(self) -> None:
        port = free_port()
        echo(self.start(echo_and_count('a "b" \\ \n'), f"--metrics-port={port}", "--stats-interval=1h"), "a")
        self.assertIn(
            'storm_emitted_total{topology="a \\"b\\" \\\\ \\n",component="read"} 0\n', fetch(port)[1]
        )

    def test_a_port_that_another_run_has_fails_before_any_file_is_touched(self) -> None:
        port = free_port()
        echo(self.start(echo_and_count(), f"--metrics-port={port}"), "a")
        (self.folder / "out.tsv").write_text("kept")
        topology = chain(node("read", "line-reader"), node("print", "printer", options={"path": "out.tsv"}))
        second = self.start(topology, f"--metrics-port={port}", "--report=report.html")
        self.assertEqual(second.wait(), 1)
        self.assertIn(f"127.0.0.1:{port}: Address already in use", self.finish(second, 1)[1])
        self.assertEqual((self.folder / "out.tsv").read_text(), "kept")
        self.assertFalse((self.folder / "report.html").exists())

    def test_a_port_out_of_range_is_bad_usage(self) -> None:
        for port in ("0", "65536", "http"):
            self.assertIn(
                "from 1 to 65535", self.finish(self.start(echo_and_count(), "--metrics-port", port), 2)[1]
            )
