"""--watch, on a terminal and off it."""

import os
import re
import subprocess
import termios

from harness import AWKWARD_NAME, Json, ProcessTest, chain, echo_and_count, load, node, opened, send

HEADINGS = ["component", "executors", "rate", "capacity", "blocked", "queued", "backlog"]


class Screen:
    """A terminal with its scrollback, which knows only the controls that storm-run is meant to use."""

    def __init__(self, rows: int, columns: int) -> None:
        self.size = rows, columns
        self.controller, self.terminal = os.openpty()
        termios.tcsetwinsize(self.terminal, self.size)
        self.received = b""

    def receive(self) -> bool:
        """False once the run has closed it."""
        try:
            self.received += os.read(self.controller, 1 << 16)
        except OSError:
            return False
        return True

    def wait_for(self, pattern: str) -> None:
        while not re.search(pattern, "\n".join(self.lines())):
            assert self.receive(), self.lines()

    def last_lines(self) -> list[str]:
        while self.receive():
            pass
        return self.lines()

    def lines(self) -> list[str]:
        lines, row, column = [""], 0, 0
        for piece in re.findall(r"\x1b\[\d*[AJK]|[\r\n]|[^\r\n\x1b]+", self.received.decode(errors="ignore")):
            if piece == "\r":
                column = 0
            elif piece == "\n":
                row += 1
                lines += [""] * (row + 1 - len(lines))
            elif not piece.startswith("\x1b"):
                lines[row] = lines[row][:column].ljust(column) + piece + lines[row][column + len(piece) :]
                column += len(piece)
            elif piece.endswith("A"):
                row = max(row - int(piece[2:-1]), len(lines) - self.size[0], 0)
            else:
                lines[row] = lines[row][:column]
                del lines[row + 1 if piece.endswith("J") else len(lines) :]
        return "\n".join(lines).rstrip().split("\n")


class WatchTest(ProcessTest):
    def watch(
        self, topology: Json, rows: int, columns: int, *options: str
    ) -> tuple["subprocess.Popen[str]", Screen]:
        screen = Screen(rows, columns)
        self.addCleanup(os.close, screen.controller)
        process = self.start(
            topology,
            "--watch",
            "--stats-interval=60ms",
            *options,
            stdout=screen.terminal,
            terminal=screen.terminal,
        )
        os.close(screen.terminal)
        return process, screen

    def test_rows_and_messages_go_above_one_table(self) -> None:
        topology = chain(node("read", "line-reader"), node("print", "printer"))
        process, screen = self.watch(topology, 10, 80, "--format=tsv", "--on-error=skip")
        rows = [f"row {number}" for number in range(30)]
        for row in rows:
            send(process, row + "\n")
            screen.wait_for(row + r"\nchain at .*\ncomponent")
        os.write(opened(process.stdin).fileno(), b"caf\xe9 \xff\n")
        screen.wait_for(r"warning.*\nchain at [1-9].*\ncomponent")
        opened(process.stdin).close()

        lines = screen.last_lines()
        self.assertEqual(process.wait(), 0)
        self.assertEqual(lines[:30], rows)
        self.assertRegex(lines[30], "^storm-run: warning")
        self.assertEqual([line.split()[0] for line in lines[31:35]], ["chain", "component", "read", "print"])
        self.assertEqual(sum("capacity" in line for line in lines), 1)

    def test_a_small_terminal_gets_what_fits(self) -> None:
        steps = [node(f"step-{number}", "work") for number in range(12)]
        _, screen = self.watch(chain(node("read", "line-reader"), *steps, node("end", "discard")), 8, 50)
        screen.wait_for(r"at [1-9].*the busiest 4 of 14.*(\n.*…){5}")
        self.assertEqual(len(screen.lines()), 6)
        self.assertLess(max(map(len, screen.lines())), 50)

    def test_off_a_terminal_plain_tables_follow_one_another(self) -> None:
        process = self.start(echo_and_count(AWKWARD_NAME), "--watch", "--stats-interval=20ms")
        for _ in range(3):
            title, headings, *rows, gap = (opened(process.stderr).readline() for _ in range(7))
            self.assertRegex(title, r"^</title>.*\\n\\x1b\[2J 雷 at \S+\n$")
            self.assertEqual(headings.split(), HEADINGS)
            self.assertCountEqual([row.split()[0] for row in rows], ["read", "count", "print", "echo"])
            self.assertEqual(gap, "\n")
        self.assertNotIn("\x1b", self.finish(process)[1])

    def test_a_simulation_shows_few_tables_and_is_not_changed_by_them(self) -> None:
        topology = chain(load(4, "1h"), node("step", "work", cost="125ms"), node("end", "discard"))
        unwatched = self.simulate(topology)[0], self.stats()
        out, err = self.simulate(topology, "--watch")
        self.assertTrue((out, self.stats()) == unwatched)
        self.assertLess(err.count("chain at"), 360)
        self.assertRegex(
            err, r"(?s)^chain at 1s\n.*\nstep +1 +4/s +####\.{4} 0\.50 .*chain at (59m 59s|1h 00m)\n"
        )
