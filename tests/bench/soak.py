"""A job for each sample topology: ten times the input must take time in proportion, and no more memory."""

from dataclasses import replace

from model import SAME_MEMORY, SAMPLES, Agreement, Figure, Job, Storm, Target

IN_PROPORTION = [Target(Figure.TIME_RATIO, 11), SAME_MEMORY]
# Up to its bound, a join's memory rightly grows with its input.
JOIN = "--set join.options.memory=16MiB --input orders=$orders_SIZE --input customers=$customers"


def soak(once: Storm, tenfold: Storm, agreement: Agreement) -> Job:
    title = f"topologies/{once.topology}.yaml on ten times the input, against once"
    subject, peer = replace(tenfold, folder=SAMPLES), replace(once, folder=SAMPLES)
    return Job(f"soak-{once.topology}", title, subject, peer, IN_PROPORTION, agreement, slow=True, long=True)


def read(sample: str, arguments: str, agreement: Agreement = Agreement.AS_MANY_ROWS) -> Job:
    """In the arguments, SIZE stands for `short` and then for `long`."""
    once, tenfold = (Storm(sample, arguments.replace("SIZE", size)) for size in ("short", "long"))
    return soak(once, tenfold, agreement)


def simulated(sample: str, spout: str, *phases: tuple[int, int]) -> Job:
    """The phases are the sample's own, as rate and seconds."""

    def lasting(times: int) -> Storm:
        listed = ", ".join(f"{{rate: {rate}, for: {seconds * times}s}}" for rate, seconds in phases)
        return Storm(sample, f"--set '{spout}.options.phases=[{listed}]'", command="simulate")

    return soak(lasting(1), lasting(10), Agreement.AS_MANY_ROWS)


JOBS = [
    read("word-count", "$english_SIZE"),
    read("top-words", "$english_SIZE"),
    read("pipe", "$english_SIZE"),
    read("signals", "--input new-text=$english_SIZE"),
    read("custom-grouping", "$english_SIZE", Agreement.TEN_TIMES_THE_ROWS),
    read("direct-grouping", "$english_SIZE", Agreement.TEN_TIMES_THE_ROWS),
    read("pystorm-word-count", "$verses_SIZE"),
    read("top-paths", "$requests_SIZE"),
    read("totals-by-group", "$sales_SIZE"),
    read("trending-hashtags", "$timeline_SIZE", Agreement.NONE),
    read("enrich", "--input read=$visits_SIZE", Agreement.TEN_TIMES_THE_ROWS),
    read("revenue-by-country", JOIN),
    read("mixed-join", JOIN, Agreement.TEN_TIMES_THE_ROWS),
    simulated("bulk-mail", "mail", (20, 5), (10_000, 10), (20, 15)),
    simulated("busy-neighbour", "posts", (37_500, 20)),
    simulated("world-cup", "posts", (600_000, 10)),
    simulated("world-cup-combined", "posts", (600_000, 10)),
]
