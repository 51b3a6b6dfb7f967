"""Runs every fenced block of README.md and docs/, and checks their links and inline commands."""

import re
import shutil
from pathlib import Path

from blocks import PAGES, ROOT, Block, blocks_of
from page import PageTest

HARMLESS = re.compile(r"storm-run (check|graph|operators|\w+ --help)\b[^;&|\n]*|(^| )#.*", re.MULTILINE)
REACHES_OUT = re.compile(r"storm-run submit|^storm |\bkcat |type: kafka-|:6627|:9092", re.MULTILINE)
BUILDS = re.compile(r"\./dev |\.ci/run|tests/\S+/run|\b(cmake|cpack|sudo|apt|apt-get|git clone) ")


class ManualTest(PageTest):
    def test_every_block(self) -> None:
        for page in PAGES:
            self.open_folder()
            for block in blocks_of(page):
                with self.subTest(block.place):
                    self.try_block(block)

    def try_block(self, block: Block) -> None:
        if "skip" in block.note:
            self.skipTest(block.note["skip"])
        if block.note.get("needs") == "java":
            self.skipTest("it runs in ./dev test-java")
        if "needs" in block.note:
            self.check_block(block)
            self.skipTest(f"only checked, as it needs a {block.note['needs']}")
        if "tool" in block.note:
            self.provide(block.note["tool"])
        self.prepare(block)
        if block.language == "yaml" and "type: kafka-" in block.text:
            self.check_block(block)
            self.skipTest("only checked, as it names a broker")
        self.run_block(block)

    def provide(self, tool: str) -> None:
        """Puts a program of the caller's PATH on that of the blocks, or skips the block."""
        found = shutil.which(tool)
        if found is None:
            self.skipTest(f"{tool} is not on the PATH")
        link = self.folder / "build" / tool
        link.unlink(missing_ok=True)
        link.symlink_to(Path(found).resolve())

    def shell(self, script: str, status: int | None = 0) -> str:
        """Refuses what would reach a server or change this machine."""
        commands = HARMLESS.sub("", script)
        files = [self.folder / name for name in re.findall(r"[\w./-]+\.yaml", commands)]
        texts = [commands, *(file.read_text() for file in files if file.is_file())]
        self.assertNotRegex("\n".join(texts), REACHES_OUT, "put <!-- needs: cluster --> above it")
        self.assertNotRegex(commands, BUILDS, "put <!-- skip: REASON --> above it")
        return super().shell(script, status)

    def test_the_operator_reference_is_up_to_date(self) -> None:
        self.open_folder()
        self.assertTrue(
            self.shell("storm-run generate reference") == (ROOT / "docs/operators.md").read_text(),
            "docs/operators.md is stale; run: build/storm-run generate reference > docs/operators.md",
        )

    def test_commands_in_the_text_exist_with_their_options(self) -> None:
        self.open_folder()
        commands = re.findall(r"^  ([a-z]+)  ", self.shell("storm-run --help"), re.MULTILINE)
        helps = {command: self.shell(f"storm-run {command} --help").split() for command in commands}
        tasks = re.findall(r"^  ([a-z-]+)\b", self.shell(f"'{ROOT}/dev' --help"), re.MULTILINE)
        for page in PAGES:
            text = page.read_text()
            for task in re.findall(r"\./dev ([a-z][a-z-]*)", text):
                with self.subTest(page=page.name):
                    self.assertIn(task, tasks)
            for command, rest in re.findall(r"`storm-run ([a-z]+)( [^`]*|)`", text):
                with self.subTest(page=page.name, command=command):
                    self.assertIn(command, helps.keys())
                    known = re.findall(r"--[a-z-]+", " ".join(helps[command]))
                    self.assertLessEqual(set(re.findall(r"--[a-z-]+", rest)), set(known))

    def test_links_lead_somewhere(self) -> None:
        for page in PAGES:
            text = re.sub(r"```.*?```|`[^`]*`", "x", page.read_text(), flags=re.DOTALL)
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                        slugs = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
                        self.assertIn(anchor, slugs)
