"""Reads the fenced blocks of the manual.

docs/contributing/testing.md describes the comments that may precede them.

As a program, it prints the commands of one page that have one need: blocks.py README.md clone
"""

import re
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import-untyped]

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]

BLOCK = re.compile(
    r"^(?: *<!--(?P<note>(?:(?!-->).)*)-->\n+)?(?P<indent> *)(?P<fence>```+|~~~+)(?P<language>[^\n]*)\n"
    r"(?P<text>.*?)^ *(?P=fence)$",
    re.MULTILINE | re.DOTALL,
)
NOTE_KEYS = {"file", "given", "needs", "options-of", "output-of", "setup", "skip", "status", "tool"}


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    text: str
    note: dict[str, Any]


def parse(text: str) -> Any:
    return yaml.safe_load(textwrap.dedent(text))


def blocks_of(page: Path) -> list[Block]:
    source = page.read_text()
    blocks = []
    for match in BLOCK.finditer(source):
        line = source.count("\n", 0, match.start("fence")) + 1
        place = f"{page.name}:{line}"
        note = parse(match["note"] or "{}")
        if not isinstance(note, dict) or not note.keys() <= NOTE_KEYS:
            raise ValueError(f"{place}: the comment before a block is a YAML map of {sorted(NOTE_KEYS)}")
        if note.get("needs") not in (None, "cluster", "java", "clone", "package"):
            raise ValueError(f"{place}: a block needs a cluster, Java, a clone or the package")
        blocks.append(Block(place, match["language"], textwrap.dedent(match["text"]), note))
    return blocks


if __name__ == "__main__":
    chosen = [block for block in blocks_of(Path(sys.argv[1])) if block.note.get("needs") == sys.argv[2]]
    if not chosen:
        sys.exit(f"no block of {sys.argv[1]} needs a {sys.argv[2]}")
    for block in chosen:
        print(block.note.get("setup", ""), block.text, sep="\n")
