"""The man page, as groff lays it out."""

import re
import subprocess
import unittest

from program import operator_types, output_of


class ManPageTest(unittest.TestCase):
    def setUp(self) -> None:
        groff = ["groff", "-man", "-ww", "-Tutf8", "-P-cbou", "-rHY=0"]
        self.page = subprocess.run(groff, input=output_of("generate", "man"), capture_output=True, text=True)

    def test_it_has_no_warnings(self) -> None:
        self.assertEqual((self.page.returncode, self.page.stderr), (0, ""))

    def test_it_has_every_command_option_and_operator(self) -> None:
        commands = re.findall(r"^  ([a-z]+)  ", output_of("--help"), re.MULTILINE)
        self.assertIn("check", commands)
        options = [re.findall(r"--[a-z-]+", output_of(command, "--help")) for command in commands]
        shown = set(re.findall(r"[a-z-]+", self.page.stdout))
        self.assertEqual(set(commands).union(operator_types(), *options) - shown, set())

    def test_it_has_the_version(self) -> None:
        version = output_of("--version")
        self.assertRegex(version, r"\Astorm-run \d+\.\d+\.\d+\n\Z")
        self.assertIn(version.strip(), self.page.stdout)
