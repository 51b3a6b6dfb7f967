"""The manual's unit, held to systemd-analyze."""

import re
import subprocess

from harness import PROGRAM, ROOT, ProcessTest


class SystemdCheck(ProcessTest):
    def test_the_unit_is_sound(self) -> None:
        (unit,) = re.findall(r"```ini\n(.*?)```", (ROOT / "docs/service.md").read_text(), re.DOTALL)
        path = self.folder / "trending.service"
        path.write_text(unit.replace("ExecStart=storm-run", f"ExecStart={PROGRAM}"))
        done = subprocess.run(["systemd-analyze", "verify", path], capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
