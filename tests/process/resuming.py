"""What the tests of --state share."""

from pathlib import Path

from harness import Json, ProcessTest, append, chain, node

READ = node("read", "line-reader", options={"paths": "in.txt"})
SORTED = node("print", "printer", options={"sort": "line"})


def counting(**counter: object) -> Json:
    return chain(READ, node("count", "counter", **{"parallelism": 2, **counter}), SORTED)


def contents(folder: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in folder.iterdir()}


class Resuming(ProcessTest):
    def setUp(self) -> None:
        super().setUp()
        self.state = self.folder / "state"
        self.add("a\nb\na\n")

    def add(self, text: str, name: str = "in.txt") -> None:
        append(self.folder / name, text)

    def resume(self, topology: Json, *options: str, status: int = 0) -> tuple[str, str]:
        return self.finish(self.start(topology, "--state=state", *options), status)

    def checkpoints(self) -> list[Path]:
        return sorted(self.state.glob("checkpoint-*"))
