"""Runs the blocks of the manual that need a cluster, with its addresses in place of those that they name."""

import dataclasses
import os
import re
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "docs"))

from blocks import PAGES, Block, blocks_of  # noqa: E402
from page import PageTest  # noqa: E402


def redirected(text: str) -> str:
    addresses = {"6627": os.environ["STORM_NIMBUS"], "9092": os.environ["KAFKA_BROKERS"]}

    def ours(address: re.Match[str]) -> str:
        assert address[1] in addresses, f"{address[0]} is neither HOST:6627 nor HOST:9092"
        return addresses[address[1]]

    text = re.sub(r"(--nimbus[ =])\S+", r"\1nimbus:6627", text)
    return re.sub(r"(?<![\w:.-])[\w.-]+:(\d{4,5})\b", ours, text)


class ManualOnClusterTest(PageTest):
    def test_every_block_that_needs_a_cluster(self) -> None:
        for page in PAGES:
            blocks = [block for block in blocks_of(page) if "skip" not in block.note]
            if all(block.note.get("needs") != "cluster" for block in blocks):
                continue
            self.open_folder()
            for sample in self.folder.glob("topologies/*.yaml"):
                if "type: kafka-" in sample.read_text():
                    sample.write_text(redirected(sample.read_text()))
            for block in blocks:
                with self.subTest(block.place):
                    self.try_block(block)

    def try_block(self, block: Block) -> None:
        if block.note.get("needs") != "cluster" and "file" not in block.note:
            return
        note = {
            key: redirected(value) if isinstance(value, str) else value for key, value in block.note.items()
        }
        block = dataclasses.replace(block, text=redirected(block.text), note=note)
        self.prepare(block)
        if "needs" in block.note:
            self.run_block(block)
