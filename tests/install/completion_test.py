"""Presses Tab in a real bash and a real zsh."""

import os
import re
import select
import subprocess
import tempfile
import unittest
from pathlib import Path

from program import output_of

PATIENCE_S = 120
FILES = ["book.txt", "my topology.yaml", "sub/inner.yaml"]

# What is typed, and what Tab adds to it.
COMPLETIONS = [
    ("simu", "late "),
    ("--vers", "ion "),
    ("my", "\\ topology.yaml "),
    ("check su", "b/"),
    ("check sub/i", "nner.yaml "),
    ("check t.yaml --str", "ict "),
    ("check t.yaml --wat", ""),
    ("t.yaml --wat", "ch "),
    ("t.yaml bo", "ok.txt "),
    ("t.yaml --format c", "sv "),
    ("t.yaml --format=c", "sv "),
    ("graph t.yaml --format m", "ermaid "),
    ("run t.yaml --threads bo", ""),
    ("run t.yaml --stats-json bo", "ok.txt "),
    ("run t.yaml --input read=bo", "ok.txt "),
    ("operators norm", "alizer "),
    ("generate sch", "ema "),
    ("cluster st", "atus "),
    ("state my", "\\ topology.yaml "),
]

# Ctrl-T prints the line between marks, and clears it.
BASH_START = r"""source ../_storm-run; bind -x '"\C-t": printf "<%s>\n" "<$READLINE_LINE>"; READLINE_LINE='"""
ZSH_START = r"""show() { printf '<%s>\n' "<$BUFFER>"; BUFFER= }; zle -N show; bindkey '^T' show; """


class CompletionTest(unittest.TestCase):
    def start(self, shell: list[str], first_commands: str) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "work/sub").mkdir(parents=True)
        for name in FILES:
            (folder / "work" / name).touch()
        (folder / "_storm-run").write_text(output_of("generate", shell[0]))

        self.keyboard, terminal = os.openpty()
        self.addCleanup(os.close, self.keyboard)
        process = subprocess.Popen(
            ["setsid", "--ctty", *shell],
            cwd=folder / "work",
            env={"PATH": os.defpath, "HOME": str(folder), "TERM": "xterm"},
            stdin=terminal,
            stdout=terminal,
            stderr=terminal,
        )
        os.close(terminal)
        self.enterContext(process)
        self.addCleanup(process.kill)
        self.answer_to(first_commands + "; PS1='<''<ready>''>'\n")

    def answer_to(self, keys: str) -> str:
        os.write(self.keyboard, keys.encode())
        shown = ""
        while not (marked := re.search(r"<<(ready)>>" if "\n" in keys else r"<<(storm-run .*)>>", shown)):
            self.assertTrue(
                select.select([self.keyboard], [], [], PATIENCE_S)[0], f"it hangs after {shown!r}"
            )
            shown += os.read(self.keyboard, 1 << 16).decode()
        return marked[1]

    def try_completions(self) -> None:
        for typed, added in COMPLETIONS:
            with self.subTest(typed):
                self.assertEqual(self.answer_to(f"storm-run {typed}\t\x14"), f"storm-run {typed}{added}")

    def test_bash(self) -> None:
        self.start(["bash", "--norc", "-i"], BASH_START)
        self.try_completions()

    def test_zsh_from_its_function_path(self) -> None:
        self.start(["zsh", "-fi"], ZSH_START + "fpath=(~ $fpath); autoload compinit; compinit -u -D")
        self.try_completions()

    def test_zsh_when_sourced(self) -> None:
        self.start(["zsh", "-fi"], ZSH_START + "autoload compinit; compinit -u -D; source ../_storm-run")
        self.try_completions()
