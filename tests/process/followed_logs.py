"""What the tests of `follow` share."""

import signal
import subprocess

from harness import Json, ProcessTest, chain, node, opened


def following(paths: str | list[str], printer: Json | None = None, **options: object) -> Json:
    read = node("read", "line-reader", options={"paths": paths, "follow": True, **options})
    return chain(read, node("print", "printer", options=printer or {}))


class FollowingTest(ProcessTest):
    def setUp(self) -> None:
        super().setUp()
        self.log = self.folder / "app.log"

    def follow(self, *options: str, paths: str = "app.log") -> "subprocess.Popen[str]":
        return self.start(following(paths), *options)

    def expect(self, process: "subprocess.Popen[str]", *lines: str) -> None:
        self.assertEqual([opened(process.stdout).readline() for _ in lines], [f"{line}\n" for line in lines])

    def stop(self, process: "subprocess.Popen[str]") -> str:
        """Demands that there were no further rows, and gives stderr."""
        process.terminate()
        self.assertEqual(opened(process.stdout).read(), "")
        self.assertEqual(process.wait(), 128 + signal.SIGTERM)
        return opened(process.stderr).read()
