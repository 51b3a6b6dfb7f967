"""What a job is. In arguments and queries, $name stands for the path of that input."""

from dataclasses import dataclass
from enum import Enum, auto


@dataclass(frozen=True)
class Storm:
    """A run of one of the files in topologies/."""

    topology: str
    arguments: str
    piped: str | None = None


@dataclass(frozen=True)
class DuckDb:
    query: str
    memory_limit: str | None = None


Program = Storm | DuckDb


class Figure(Enum):
    """The value is how it is printed."""

    SPEEDUP = "{:.2f}x its speed"
    TIME_RATIO = "{:.2f}x its time"
    MEMORY_RATIO = "{:.2f}x its memory"
    PEAK_MIB = "{:.0f} MiB"
    MILLISECONDS = "{:.2f} ms"


@dataclass(frozen=True)
class Target:
    figure: Figure
    must: float
    goal: float | None = None

    def verdict(self, value: float) -> str:
        def reaches(bound: float) -> bool:
            return value >= bound if self.figure is Figure.SPEEDUP else value <= bound

        if self.goal is not None and reaches(self.goal):
            return "goal met"
        return "met" if reaches(self.must) else "MISSED"


class Agreement(Enum):
    """How the outputs of a job's two programs must agree."""

    SAME_BYTES = auto()
    SAME_ROWS = auto()
    # They answer different questions, so each need only give some rows.
    NONE = auto()


@dataclass(frozen=True)
class Job:
    name: str
    title: str
    subject: Storm
    peer: Program | None
    targets: list[Target]
    agreement: Agreement = Agreement.SAME_BYTES
    # The number of rows that the subject must print, if it is known.
    rows: int | None = None
    slow: bool = False


class Delay(Enum):
    START_TO_EXIT = auto()
    LINE_P99 = auto()


@dataclass(frozen=True)
class DelayJob:
    name: str
    title: str
    subject: Storm
    delay: Delay
    target: Target
    slow: bool = False


class BenchError(Exception):
    """A job could not be measured, or gave a wrong answer."""
