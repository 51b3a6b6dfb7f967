"""Measures storm-run and its peers in turn, each on two threads, and checks that their outputs agree.

The exit status is 1 if a job fails or misses a figure that it must reach.
"""

import argparse
import signal
import sys
from fnmatch import fnmatch
from pathlib import Path
from statistics import median

import endless
import endless_kafka
import jobs
import keyed
import nexmark
import on_cluster
import records
import soak
from measure import Bench, Cost, Output, Study
from model import (
    Agreement,
    BenchError,
    Delay,
    DelayJob,
    DuckDb,
    Figure,
    JavaWordCount,
    Job,
    Kcat,
    KcatCopy,
    Program,
    Storm,
    Submit,
    TopicCopy,
)
from nexmark import Contest
from sizing import STUDIES

ENDLESS = [
    Study("endless", f"{endless.MINUTES} minutes of windows and checkpoints", endless.study, slow=True),
    Study(
        "endless-kafka",
        f"{endless_kafka.MINUTES} minutes of topologies/kafka-trending.yaml, exactly once",
        endless_kafka.study,
        slow=True,
    ),
]
AnyJob = Job | DelayJob | Study | Contest
JOBS: list[AnyJob] = [*jobs.JOBS, *keyed.JOBS, *records.JOBS, *nexmark.JOBS, *STUDIES, *soak.JOBS, *ENDLESS]
PEERS: dict[type, str] = {
    Storm: "baseline",
    DuckDb: "DuckDB",
    Kcat: "kcat",
    TopicCopy: "baseline",
    KcatCopy: "kcat",
    JavaWordCount: "Java",
    Submit: "baseline",
}
ROUNDS, LONG_ROUNDS = 5, 3
BUILD = Path(__file__).resolve().parents[2] / "build"


def check_outputs(job: Job, outputs: list[Output]) -> None:
    ours, theirs = outputs[0], outputs[-1]
    if ours.rows == 0 or theirs.rows == 0:
        raise BenchError("a program printed nothing")
    if job.rows is not None and ours.rows != job.rows:
        raise BenchError(f"storm-run printed {ours.rows} rows, not {job.rows}")
    if job.agreement is Agreement.NONE:
        return
    times = 10 if job.agreement is Agreement.TEN_TIMES_THE_ROWS else 1
    if ours.rows != times * theirs.rows or ours.rows_hash != theirs.rows_hash:
        raise BenchError(f"the outputs differ: {ours.rows} rows against {theirs.rows}")
    if job.agreement is Agreement.SAME_BYTES and ours.digest != theirs.digest:
        raise BenchError("the outputs have the same rows in different orders")


def summarize(label: str, costs: list[Cost]) -> Cost:
    times = [cost.seconds for cost in costs]
    peaks = [cost.peak_mib for cost in costs if cost.peak_mib]
    middle = Cost(median(times), median(peaks) if peaks else None)
    spread = f"({min(times):.3f} to {max(times):.3f})"
    peak = f"peak {middle.peak_mib:6.1f} MiB" if peaks else ""
    print(f"  {label:<10} {middle.seconds:7.3f} s {spread:<20} {peak}".rstrip())
    return middle


def cost_of(program: Program, bench: Bench) -> Cost:
    match program:
        case Submit():
            return on_cluster.submit_cost(bench, program)
        case JavaWordCount():
            return on_cluster.java_cost(bench, program)
        case TopicCopy() | KcatCopy():
            return on_cluster.copy_cost(bench, program)
        case _:
            return bench.cost(program)


def timed_rounds(job: Job, bench: Bench, rounds: int) -> tuple[list[list[Cost]], list[Output]]:
    """The first round gives the outputs. It counts only in a long job."""
    programs: list[Program] = [job.subject, job.peer] if job.peer else [job.subject]
    first, outputs = [], []
    for program in programs:
        first.append(cost_of(program, bench))
        outputs.append(bench.last_output(job.agreement in (Agreement.SAME_BYTES, Agreement.SAME_ROWS)))
    check_outputs(job, outputs)
    timed = [first] if job.long else []
    while len(timed) < rounds:
        timed.append([cost_of(program, bench) for program in programs])
    return timed, outputs


def run_job(job: Job, bench: Bench, rounds: int) -> bool:
    with on_cluster.provide(job.needs, bench):
        timed, outputs = timed_rounds(job, bench, rounds)
    ours = theirs = summarize("storm-run", [costs[0] for costs in timed])
    if job.peer:
        theirs = summarize(PEERS[type(job.peer)], [costs[1] for costs in timed])
    figures = {
        Figure.SPEEDUP: theirs.seconds / ours.seconds,
        Figure.TIME_RATIO: ours.seconds / theirs.seconds,
        Figure.TIME_FOR_A_ROW: ours.seconds / outputs[0].rows / (theirs.seconds / outputs[-1].rows),
    }
    if ours.peak_mib and theirs.peak_mib:
        figures |= {Figure.MEMORY_RATIO: ours.peak_mib / theirs.peak_mib, Figure.PEAK_MIB: ours.peak_mib}
    met = [target.judge(figures[target.figure]) for target in job.targets]
    return all(met)


def run_delay_job(job: DelayJob, bench: Bench, rounds: int) -> bool:
    measure = bench.start_to_exit if job.delay is Delay.START_TO_EXIT else bench.line_p99
    return job.target.judge(1000 * median(measure(job.subject) for _ in range(rounds)))


def is_chosen(job: AnyJob, patterns: list[str]) -> bool:
    if isinstance(job, Contest):
        return bool(job.chosen(patterns))
    return any(fnmatch(job.name, pattern) for pattern in patterns)


def parse_arguments() -> argparse.Namespace:
    listing = "\n".join(f"  {job.name:<24} {job.title}{' (slow)' if job.slow else ''}" for job in JOBS)
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description=__doc__,
        epilog=f"jobs:\n{listing}\n\nDuckDB is $DUCKDB, or else duckdb on PATH.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "jobs", nargs="*", metavar="JOB", help="or a pattern, as 'soak-*'; by default, all but the slow ones"
    )
    parser.add_argument(
        "--all", action="store_true", help="the slow jobs too, which take 90 minutes and 15 GB of disk"
    )
    parser.add_argument(
        "--rounds", type=int, help=f"timed runs of each program ({ROUNDS}, or {LONG_ROUNDS} if long)"
    )
    parser.add_argument("--seed", type=int, default=1, help="of the inputs, kept in build/bench (1)")
    parser.add_argument("--program", type=Path, default=BUILD / "storm-run", help="another storm-run")
    arguments = parser.parse_args()
    for pattern in arguments.jobs:
        if not any(is_chosen(job, [pattern]) for job in JOBS):
            parser.error(f"there is no job {pattern}; the jobs are:\n{listing}")
    if arguments.rounds is not None and arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    bench = Bench(arguments.program.resolve(), BUILD / "bench", arguments.seed)
    bench.folder.mkdir(parents=True, exist_ok=True)
    patterns = arguments.jobs or [job.name for job in JOBS if arguments.all or not job.slow]
    short = []
    for job in (job for job in JOBS if is_chosen(job, patterns)):
        print(f"{job.name}: {job.title}", flush=True)
        try:
            if isinstance(job, Job):
                met = run_job(job, bench, arguments.rounds or (LONG_ROUNDS if job.long else ROUNDS))
            elif isinstance(job, Contest):
                met = job.run(bench, job.chosen(patterns), arguments.rounds or LONG_ROUNDS)
            elif isinstance(job, Study):
                met = job.run(bench)
            else:
                met = run_delay_job(job, bench, arguments.rounds or ROUNDS)
        except BenchError as error:
            print(f"  FAILED: {error}")
            met = False
        bench.output_path.unlink(missing_ok=True)
        if not met:
            short.append(job.name)
    print(f"Failed or missed: {', '.join(short)}" if short else "Every job reached what it must.")
    return 1 if short else 0


if __name__ == "__main__":
    # The servers and topologies of a job are stopped on the way out.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(main())
