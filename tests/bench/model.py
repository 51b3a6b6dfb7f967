"""What a job is. In arguments and queries, $name stands for the path of that input."""

from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

TOPOLOGIES = Path(__file__).resolve().parent / "topologies"
SAMPLES = Path(__file__).resolve().parents[2] / "topologies"
NEXMARK = SAMPLES / "nexmark"


@dataclass(frozen=True)
class Storm:
    """A run of storm-run on this machine."""

    topology: str
    arguments: str
    piped: str | None = None
    command: str = "run"
    folder: Path = TOPOLOGIES


@dataclass(frozen=True)
class DuckDb:
    query: str
    memory_limit: str | None = None
    # Statements to run before the query.
    setup: tuple[str, ...] = ()


@dataclass(frozen=True)
class Kcat:
    arguments: list[str]


@dataclass(frozen=True)
class TopicCopy:
    """storm-run copies the topic of English to a new one, whose values count as its output."""

    arguments: str = ""


@dataclass(frozen=True)
class KcatCopy:
    """The same by one kcat piped to another."""


@dataclass(frozen=True)
class Submit:
    """`storm-run submit --wait` on the test cluster.

    The time is that of the command or, with `once_started`, that for which its tasks ran.
    """

    topology: Path
    source: str
    workers: int
    once_started: bool = False
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class JavaWordCount:
    """java/WordCount.java on the test cluster, or under storm-run's --classpath.

    The time runs from the submission to the result or, with `warm_up`, from the result for that input.
    """

    source: str
    workers: int
    warm_up: str | None = None
    under_classpath: bool = False


Local = Storm | DuckDb | Kcat
Program = Local | TopicCopy | KcatCopy | Submit | JavaWordCount


class Needs(Enum):
    """The value is the service of the test cluster."""

    STORM = "storm"
    ENGLISH_TOPIC = "kafka"


class Figure(Enum):
    """The value is how it is printed."""

    SPEEDUP = "{:.2f}x its speed"
    TIME_RATIO = "{:.2f}x its time"
    TIME_FOR_A_ROW = "{:.2f}x its time a row"
    MEMORY_RATIO = "{:.2f}x its memory"
    PEAK_MIB = "{:.0f} MiB"
    MILLISECONDS = "{:.2f} ms"
    NANOSECONDS = "{:.1f} ns"


@dataclass(frozen=True)
class Target:
    figure: Figure
    # Without it, the figure is only reported.
    must: float | None = None
    goal: float | None = None

    def verdict(self, value: float) -> str:
        def reaches(bound: float) -> bool:
            return value >= bound if self.figure is Figure.SPEEDUP else value <= bound

        if self.must is None:
            return ""
        if self.goal is not None and reaches(self.goal):
            return "goal met"
        return "met" if reaches(self.must) else "MISSED"

    def judge(self, value: float) -> bool:
        """Prints the figure with its verdict, and tells whether it will do."""
        named = {"must reach": self.must, "goal": self.goal}
        bounds = ", ".join(f"{name} {bound:g}" for name, bound in named.items() if bound is not None)
        verdict = self.verdict(value)
        print(f"  {self.figure.value.format(value):<20} {bounds:<27} {verdict}".rstrip())
        return verdict != "MISSED"


# How full the queues get is up to the scheduler, so the peak of one command varies by this much.
SAME_MEMORY = Target(Figure.MEMORY_RATIO, 1.25)


class Agreement(Enum):
    """How the outputs of a job's two programs must agree."""

    SAME_BYTES = auto()
    SAME_ROWS = auto()
    AS_MANY_ROWS = auto()
    TEN_TIMES_THE_ROWS = auto()
    # They answer different questions, so each need only give some rows.
    NONE = auto()


@dataclass(frozen=True)
class Job:
    name: str
    title: str
    subject: Storm | TopicCopy | Submit | JavaWordCount
    peer: Program | None
    targets: list[Target]
    agreement: Agreement = Agreement.SAME_BYTES
    # The number of rows that the subject must print, if it is known.
    rows: int | None = None
    # It runs only when asked for.
    slow: bool = False
    # A round takes so long that there are fewer, and none to warm up.
    long: bool = False
    needs: Needs | None = None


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
