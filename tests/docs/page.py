"""Runs the blocks of one page of the manual."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from blocks import ROOT, Block, parse
from fragments import completed, is_whole

PROGRAM = Path(os.environ.get("STORM_RUN", ROOT / "build/storm-run")).resolve()
PATIENCE_S = 300


def pattern_of(shown: str) -> str:
    """The manual may break lines anew, and leave out any text for a "…"."""
    return ".*".join(r"\s+".join(map(re.escape, re.split(r"\s+", part))) for part in shown.split("…"))


class PageTest(unittest.TestCase):
    """Runs blocks in the folder of a page."""

    def open_folder(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name in ("docs", "topologies"):
            shutil.copytree(ROOT / name, self.folder / name, ignore=shutil.ignore_patterns(".*"))
        shutil.copy(ROOT / "README.md", self.folder)
        (self.folder / "build").mkdir()
        (self.folder / "build/storm-run").symlink_to(PROGRAM)

    def shell(self, script: str, status: int | None = 0) -> str:
        """Gives stdout and stderr together. What the script leaves running is ended."""
        with tempfile.TemporaryFile("w+") as output:
            process = subprocess.Popen(
                ["bash", "-e", "-c", script],
                cwd=self.folder,
                env={
                    **os.environ,
                    "HOME": str(self.folder),
                    "PATH": f"{self.folder}/build:{os.defpath}",
                    "STORM_TESTS": str(ROOT / "tests"),
                },
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            try:
                process.wait(PATIENCE_S)
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
            output.seek(0)
            printed = output.read()
        if status is not None:
            self.assertEqual(process.returncode, status, f"\n{script}\nprinted:\n{printed}")
        return printed

    def prepare(self, block: Block) -> None:
        if "file" in block.note:
            path = self.folder / block.note["file"]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(block.text)
        if "setup" in block.note:
            self.shell(block.note["setup"])

    def save_yaml(self, block: Block) -> str:
        document = parse(block.text)
        name: str = block.note.get("file", "example.test.yaml" if "cases" in document else "example.yaml")
        whole = is_whole(document) or "cases" in document
        (self.folder / name).write_text(block.text if whole else json.dumps(completed(block), indent=1))
        return name

    def check_block(self, block: Block) -> None:
        """All that can be told without running it."""
        if block.language == "yaml":
            self.shell(f"storm-run check --strict {self.save_yaml(block)}")
        elif block.language == "sh":
            subprocess.run(["bash", "-n"], input=block.text, text=True, check=True)

    def run_yaml(self, block: Block) -> None:
        document = parse(block.text)
        if "cases" in document:
            self.shell(f"storm-run test {self.save_yaml(block)}")
            return
        self.check_block(block)
        if not is_whole(document):
            return
        # The input of a csv-reader on stdin is its header alone.
        readers = [
            each.get("options", {}) for each in document.get("spouts", []) if each.get("type") == "csv-reader"
        ]
        on_stdin = [options for options in readers if "paths" not in options]
        if on_stdin and "fields" not in on_stdin[0]:
            self.assertIn(
                "file", block.note, "its columns are unknown, so save it and run it in a later block"
            )
            return
        fields = on_stdin[0]["fields"] if on_stdin else []
        header = ",".join(fields.values() if isinstance(fields, dict) else fields)
        command = f"printf '{header}' | storm-run {self.save_yaml(block)} --duration 200ms"
        self.shell(command, block.note.get("status", 0))

    def run_block(self, block: Block) -> None:
        status = block.note.get("status", 0)
        if "output-of" in block.note:
            self.assert_shows(self.shell(block.note["output-of"], None), f"…{block.text.strip()}…")
        elif block.language == "sh":
            self.shell(block.text, status)
        elif block.language == "console":
            steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block.text, re.MULTILINE)
            self.assertTrue(steps, "it has no command")
            for command, shown in steps:
                self.assert_shows(self.shell(command, status).strip(), shown.strip())
        elif block.language == "yaml":
            self.run_yaml(block)
        elif "file" not in block.note:
            self.fail("say in a comment above it what it is; see docs/contributing/testing.md")

    def assert_shows(self, text: str, shown: str) -> None:
        self.assertTrue(re.fullmatch(pattern_of(shown), text, re.DOTALL), f"\n{shown}\nis not:\n{text}")
