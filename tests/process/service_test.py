"""--listen, --log-format, --tap, and what a run says when it fails or is cut short."""

import json
import signal
import socket
from datetime import datetime

from harness import (
    AWKWARD_NAME,
    LOOPBACK,
    ProcessTest,
    chain,
    echo,
    echo_and_count,
    fetch,
    free_port,
    listening_addresses,
    node,
    opened,
    send,
    wait_until,
)

READ = node("read", "line-reader")
PARSE = node("parse", "json-parser", options={"fields": ["ts"]})
PRINT = node("print", "printer")


def seconds(**window):
    options = {"compute": {"n": "count()"}, "window": {"length": "1s", "time": "ts", "lag": "0s", **window}}
    return node("count", "aggregate", options=options)


class ListenTest(ProcessTest):
    def status(self, port):
        return json.loads(fetch(port, "/status")[1])

    def test_it_serves_where_it_is_told_and_shows_no_row(self):
        port = free_port()
        process = self.start(
            echo_and_count(AWKWARD_NAME), f"--listen=127.0.0.1:{port}", "--stats-interval=10ms"
        )
        echo(process, "private")
        wait_until(lambda: self.status(port)["state"] == "running")
        self.assertEqual(fetch(port, "/healthz"), (200, "ok\n"))
        self.assertEqual(self.status(port)["topology"], AWKWARD_NAME)
        self.assertEqual(list(self.status(port)["components"]), ["read", "count", "print", "echo"])
        self.assertRegex(fetch(port)[1], r"storm_healthy\{.*\} 1\n")
        self.assertNotIn("private", fetch(port)[1] + fetch(port, "/status")[1])
        self.assertEqual(listening_addresses(port), [LOOPBACK])

    def test_the_status_has_event_time_its_slowest_source_and_the_last_checkpoint(self):
        for name, times in ("ahead.log", [50_000, 51_000]), ("behind.log", [1000, 2000]):
            (self.folder / name).write_text("".join(f'{{"ts": {time}}}\n' for time in times))
        port = free_port()
        follow = node("read", "line-reader", options={"paths": "*.log", "follow": True})
        self.start(chain(follow, PARSE, seconds(), PRINT), f"--listen=127.0.0.1:{port}", "--state=state")
        wait_until(lambda: listening_addresses(port))
        wait_until(
            lambda: self.status(port)["components"]["count"].get("event_time") == "1970-01-01T00:00:02Z"
        )
        self.assertTrue(self.status(port)["components"]["count"]["slowest_source"].endswith("behind.log"))
        wait_until(lambda: self.status(port)["checkpoint_age_s"] is not None)

    def test_the_port_of_metrics_has_no_other_page(self):
        port = free_port()
        echo(self.start(echo_and_count(), f"--metrics-port={port}"), "a")
        self.assertEqual([fetch(port, path)[0] for path in ("/status", "/healthz")], [404, 404])

    def test_an_address_that_cannot_be_had_leaves_the_state_alone(self):
        (self.folder / "in.txt").write_text("a\n")
        with socket.create_server(("127.0.0.1", 0)) as taken:
            address = f"127.0.0.1:{taken.getsockname()[1]}"
            errors = self.finish(
                self.start(echo_and_count(), "in.txt", "--state=state", f"--listen={address}"), 1
            )[1]
        self.assertIn(f"cannot listen on {address}: Address already in use", errors)
        self.assertEqual(list((self.folder / "state").iterdir()), [])
        for wrong in "9464", ":9464", "127.0.0.1", "127.0.0.1:0", "127.0.0.1:65536", "::1:80", "[::1]:http":
            self.assertIn(
                "takes HOST:PORT", self.finish(self.start(echo_and_count(), f"--listen={wrong}"), 2)[1]
            )


class LogTest(ProcessTest):
    def log_of(self, topology, text, *options, status=0):
        process = self.start(topology, "--log-format=json", *options)
        entries = [json.loads(line) for line in process.communicate(text)[1].splitlines()]
        self.assertEqual(process.returncode, status, entries)
        for entry in entries:
            self.assertEqual(list(entry), ["time", "level", "component", "message"])
            self.assertIsNotNone(datetime.fromisoformat(entry["time"]).tzinfo)
        return [(entry["level"], entry["component"], entry["message"]) for entry in entries]

    def test_every_line_is_an_object(self):
        child = node("child", "pipe", options={"command": ["sh", "-c", r"cat; printf 'said \377\n' >&2"]})
        log = self.log_of(
            chain(READ, child, PARSE), "{oops\n", "--on-error=skip", "--stats", "--watch", "--tap=read"
        )
        self.assertIn(("info", "child", "said \ufffd"), log)
        self.assertIn(("warning", "parse", "skipped 1 bad record"), log)
        self.assertIn(("info", "read", "1 tuple in all"), log)

    def test_what_a_script_prints_is_a_message(self):
        script = node("mine", "script", options={"lua": "function process(t) print(t.line, 1) end"})
        self.assertEqual(self.log_of(chain(READ, script), "hi\n"), [("info", "mine", "hi\t1")])

    def test_a_mistake_in_the_topology_has_its_place(self):
        ((level, component, message),) = self.log_of(chain(READ, node("count", "countr")), "", status=2)
        self.assertEqual((level, component), ("error", None))
        self.assertRegex(message, r'^topology.yaml:\d+: .*did you mean "counter"')

    def test_a_failed_run_writes_its_stats_and_report_and_then_names_the_cause(self):
        files = ["--stats-json=stats.json", "--report=report.html"]
        level, component, message = self.log_of(chain(READ, PARSE), "{oops\n", *files, "--stats", status=1)[
            -1
        ]
        self.assertEqual((level, component), ("error", "parse"))
        self.assertIn("stdin:1", message)
        self.assertEqual((self.stats()["failed"], self.stats()["components"]["read"]["emitted"]), (True, 1))
        self.assertIn("parse", (self.folder / "report.html").read_text())


class TapTest(ProcessTest):
    def test_it_shows_fields_and_the_first_ten_and_changes_no_row(self):
        lines = "".join(f'{{"n": {number}, "tags": ["\\u001b"]}}\n' for number in range(25))
        parse, odd = node("parse", "json-parser"), node("odd", "filter", options={"where": "n % 2 == 1"})
        plain = self.start(chain(READ, parse, odd), command="simulate").communicate(lines)[0]
        out, errors = self.start(
            chain(READ, parse, odd), "--tap=odd", "--tap=parse:errors", command="simulate"
        ).communicate(lines)
        self.assertEqual(out, plain)
        shown = [
            line.removeprefix("storm-run: tap odd: ") for line in errors.splitlines() if "tap odd" in line
        ]
        self.assertEqual(shown[0], "fields: n, and the others of each record")
        self.assertEqual(shown[1:], [*plain.splitlines()[:10], "12 tuples in all"])
        self.assertIn("tap parse:errors: 0 tuples in all", errors)

    def test_after_those_it_shows_one_a_second(self):
        load = node("load", "generator", options={"phases": [{"rate": 100, "for": "3500ms"}]})
        errors = self.simulate(chain(load, node("end", "discard")), "--tap=load")[1]
        self.assertEqual(errors.count('"seq"'), 13)

    def test_what_there_is_not_is_named(self):
        for tap, hint in (
            ("raed", 'did you mean "read"'),
            ("read:error", 'did you mean "errors"'),
            ("print", "before it"),
        ):
            self.assertIn(hint, self.finish(self.start(chain(READ, PRINT), f"--tap={tap}"), 2)[1])


class PartialWindowTest(ProcessTest):
    def stopped_after(self, count, *times):
        topology = chain(READ, PARSE, count, node("print", "printer", options={"path": "out.tsv"}))
        topology["bolts"].append(node("echo", "printer"))
        topology["streams"].append({"from": "parse", "to": "echo"})
        process = self.start(topology)
        for time in times:
            send(process, f'{{"ts": {time}}}\n')
            opened(process.stdout).readline()
        process.terminate()
        process.wait()
        return self.finish(process, 128 + signal.SIGTERM)[1]

    def test_only_the_windows_that_the_signal_closes_are_named(self):
        self.assertEqual(
            self.stopped_after(seconds(), 100, 200, 1500, 1600),
            'storm-run: note: "count": the signal has cut the window from 1970-01-01T00:00:01Z to '
            "1970-01-01T00:00:02Z short, so its rows are partial\n",
        )
        self.assertRegex(
            self.stopped_after(seconds(lag="1h"), 100, 2500),
            "the first is from [^ ]*00Z .* the last from [^ ]*02Z",
        )

    def test_the_end_of_the_input_cuts_none_short(self):
        self.assertEqual(
            self.start(chain(READ, PARSE, seconds())).communicate('{"ts": 1}\n'), ("0\t1000\t1\n", "")
        )
