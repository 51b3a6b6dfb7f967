"""`cmake --install`, into a folder of the test's own. check.sh tries the rest, on bare systems."""

import subprocess
import tempfile
import unittest
from pathlib import Path

from program import PROGRAM, ROOT


class InstallTest(unittest.TestCase):
    def test_what_is_installed_works_and_is_in_the_manifest(self) -> None:
        prefix = Path(self.enterContext(tempfile.TemporaryDirectory())) / "a prefix"
        # With a component it leaves alone the manifest of a real installation.
        install = [
            "cmake",
            "--install",
            str(PROGRAM.parent),
            "--prefix",
            str(prefix),
            "--component",
            "main",
        ]
        subprocess.run(install, stdout=subprocess.DEVNULL, check=True)
        subprocess.run([ROOT / "tests/install/installed.sh", prefix], check=True)

        manifest = (PROGRAM.parent / "install_manifest_main.txt").read_text().splitlines()
        self.assertCountEqual(manifest, [str(path) for path in prefix.rglob("*") if path.is_file()])
