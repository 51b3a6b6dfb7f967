"""The jobs on windows, event time and keyed state."""

from statistics import median

from measure import STATE, Bench, Study
from model import SAMPLES, Agreement, DelayJob, Figure, Job, Storm, Target

LONGEST_PAUSE = Target(Figure.MILLISECONDS, 50)
# The first checkpoints have all keys to write.
SETTLING_SECONDS = 10


def sliding(function: str) -> Job:
    minute = Storm("sliding", f"$readings --set total.options.compute.result={function}(value)")
    hour = Storm("sliding", f"{minute.arguments} --set total.options.window.length=1h")
    title = f"A {function} that slides by 1s over 1h, against 1m"
    return Job(f"sliding-{function}", title, hour, minute, [Target(Figure.TIME_FOR_A_ROW, 2)], Agreement.NONE)


def spilling(operator: str) -> Job:
    arguments = f"$keys_100m --set keep.type={operator} --set keep.options.memory="
    return Job(
        f"spilling-{operator}",
        f"100 million keys in a {operator} with memory: 256MiB, against all in memory",
        Storm("keys", f"{arguments}256MiB"),
        Storm("keys", f"{arguments}1TiB"),
        [Target(Figure.TIME_RATIO, 3), Target(Figure.PEAK_MIB, 512)],
        slow=True,
        long=True,
    )


def pauses(bench: Bench) -> bool:
    bench.cost(Storm("pause", f"--input fill=$keys_10m --state {STATE}"))
    gaps = [int(line) for line in bench.output_path.read_text().splitlines()][SETTLING_SECONDS:]
    taken = max(
        int(path.name.removeprefix("checkpoint-")) for path in (bench.folder / STATE).glob("checkpoint-*")
    )
    verdict = LONGEST_PAUSE.verdict(median(gaps))
    print(f"  {taken} checkpoints; each second's pause is {median(gaps)} ms, at most {max(gaps)}: {verdict}")
    return verdict != "MISSED"


TUMBLING = "--set 'total.options.window={length: 1m, time: ts}'"

JOBS: list[Job | DelayJob | Study] = [
    *map(sliding, ["sum", "p99", "distinct"]),
    Job(
        "shuffled-times",
        "A windowed sum on shuffled times, against ordered ones",
        Storm("sliding", f"$shuffled_readings {TUMBLING}"),
        Storm("sliding", f"$ordered_readings {TUMBLING}"),
        [Target(Figure.TIME_RATIO, 2)],
        Agreement.SAME_ROWS,
    ),
    Job(
        "two-files",
        "Sliding windows with lag over two files, the later named first, against one",
        Storm("windows", "$later_events $earlier_events --set count.options.window.slide=5s"),
        Storm("windows", "$earlier_events --set count.options.window.slide=5s"),
        [Target(Figure.MEMORY_RATIO, 2)],
        Agreement.NONE,
    ),
    Job(
        "trending",
        "topologies/trending-hashtags.yaml on 200 minutes of posts",
        Storm("trending-hashtags", "$timeline_long", folder=SAMPLES),
        None,
        [Target(Figure.PEAK_MIB, 100)],
        Agreement.NONE,
    ),
    Job(
        "many-groups",
        "A ranker by 5 million groups, against 500,000",
        Storm("best-scores", "$groups_long"),
        Storm("best-scores", "$groups_short"),
        [Target(Figure.TIME_RATIO, 12)],
        Agreement.TEN_TIMES_THE_ROWS,
        rows=5_000_000,
    ),
    Job(
        "join-totals",
        "A co-group's compute over one key with 20,000 rows on both sides, against 2,000",
        Storm("join-totals", "--input left=$one_group_long --input right=$one_group_long"),
        Storm("join-totals", "--input left=$one_group_short --input right=$one_group_short"),
        [Target(Figure.TIME_RATIO, 10)],
        Agreement.AS_MANY_ROWS,
        rows=1,
    ),
    *map(spilling, ["counter", "dedupe"]),
    Study("pause", "The pause of a checkpoint of 10 million keys, of which 1% have changed", pauses),
]
