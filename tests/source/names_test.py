"""What no compiler checks, since it sees one file at a time."""

import re
import unittest
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class NamesTest(unittest.TestCase):
    def test_no_two_headers_define_a_type_of_one_name(self):
        """The linker would give both the inline functions of one, such as its destructor."""
        places = defaultdict(set)
        for header in (
            each for folder in ("cli", "engine", "operators") for each in ROOT.glob(f"{folder}/**/*.h")
        ):
            namespace = None
            for opened, name in re.findall(
                r"^namespace ([\w:]+)|^(?:struct|class|enum class) (\w+)[^;:\n]*(?::[^:;\n][^;\n]*)?{",
                header.read_text(),
                re.M,
            ):
                namespace = opened or namespace
                if name:
                    places[namespace, name].add(header)
        self.assertIn(("storm", "Plan"), places)
        self.assertEqual({name: headers for name, headers in places.items() if len(headers) > 1}, {})
