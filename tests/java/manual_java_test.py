"""Runs the blocks of the manual that need Java."""

import os
import sys
from pathlib import Path
from unittest import mock

sys.path.append(str(Path(__file__).parents[1] / "docs"))

from blocks import ROOT, blocks_of
from example_jar import STORM_JARS
from page import PageTest


class ManualTest(PageTest):
    def test_every_block(self):
        self.enterContext(mock.patch.dict(os.environ, STORM_JARS=str(STORM_JARS)))
        self.open_folder()
        for block in blocks_of(ROOT / "docs/java.md"):
            self.prepare(block)
            if "file" not in block.note:
                self.run_block(block)
