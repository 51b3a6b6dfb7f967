"""Measures storm-run and its peers in turn, each on two threads, and checks that their outputs agree.

The exit status is 1 if a job fails or misses a figure that it must reach.
"""

import argparse
import sys
from pathlib import Path
from statistics import median

import jobs
from measure import Bench, Cost, Output
from model import Agreement, BenchError, Delay, DelayJob, DuckDb, Figure, Job, Target
from sizing import STUDIES, Study

JOBS: list[Job | DelayJob | Study] = [*jobs.JOBS, *STUDIES]
BUILD = Path(__file__).resolve().parents[2] / "build"


def check_outputs(job: Job, outputs: list[Output]) -> None:
    ours, theirs = outputs[0], outputs[-1]
    if ours.rows == 0 or theirs.rows == 0:
        raise BenchError("a program printed nothing")
    if job.rows is not None and ours.rows != job.rows:
        raise BenchError(f"storm-run printed {ours.rows} rows, not {job.rows}")
    if job.agreement is not Agreement.NONE and ours.rows_hash != theirs.rows_hash:
        raise BenchError(f"the outputs differ: {ours.rows} rows against {theirs.rows}")
    if job.agreement is Agreement.SAME_BYTES and ours.digest != theirs.digest:
        raise BenchError("the outputs have the same rows in different orders")


def summarize(label: str, costs: list[Cost]) -> Cost:
    times = [cost.seconds for cost in costs]
    middle = Cost(median(times), median(cost.peak_mib for cost in costs))
    spread = f"({min(times):.3f} to {max(times):.3f})"
    print(f"  {label:<10} {middle.seconds:7.3f} s {spread:<20} peak {middle.peak_mib:6.1f} MiB")
    return middle


def judge(target: Target, value: float) -> bool:
    bounds = f"must reach {target.must:g}" + (f", goal {target.goal:g}" if target.goal else "")
    verdict = target.verdict(value)
    print(f"  {target.figure.value.format(value):<20} {bounds:<27} {verdict}")
    return verdict != "MISSED"


def run_job(job: Job, bench: Bench, rounds: int) -> bool:
    programs = [job.subject, job.peer] if job.peer else [job.subject]
    # A round that is not timed makes the inputs, warms the page cache and gives the outputs.
    outputs = []
    for program in programs:
        bench.cost(program)
        outputs.append(bench.last_output())
    check_outputs(job, outputs)

    timed = [[bench.cost(program) for program in programs] for _ in range(rounds)]
    ours = theirs = summarize("storm-run", [costs[0] for costs in timed])
    if job.peer:
        label = "DuckDB" if isinstance(job.peer, DuckDb) else "baseline"
        theirs = summarize(label, [costs[1] for costs in timed])
    figures = {
        Figure.SPEEDUP: theirs.seconds / ours.seconds,
        Figure.TIME_RATIO: ours.seconds / theirs.seconds,
        Figure.MEMORY_RATIO: ours.peak_mib / theirs.peak_mib,
        Figure.PEAK_MIB: ours.peak_mib,
    }
    met = [judge(target, figures[target.figure]) for target in job.targets]
    return all(met)


def run_delay_job(job: DelayJob, bench: Bench, rounds: int) -> bool:
    measure = bench.start_to_exit if job.delay is Delay.START_TO_EXIT else bench.line_p99
    return judge(job.target, 1000 * median(measure(job.subject) for _ in range(rounds)))


def parse_arguments() -> argparse.Namespace:
    listing = "\n".join(f"  {job.name:<12} {job.title}{' (slow)' if job.slow else ''}" for job in JOBS)
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description=__doc__,
        epilog=f"jobs:\n{listing}\n\nDuckDB is $DUCKDB, or else duckdb on PATH.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("jobs", nargs="*", metavar="JOB", help="by default, all but the slow ones")
    parser.add_argument("--all", action="store_true", help="the slow jobs too, which need 7 GB of disk")
    parser.add_argument("--rounds", type=int, default=5, help="timed runs of each program (5)")
    parser.add_argument("--seed", type=int, default=1, help="of the inputs, kept in build/bench (1)")
    parser.add_argument("--program", type=Path, default=BUILD / "storm-run", help="another storm-run")
    arguments = parser.parse_args()
    if unknown := set(arguments.jobs) - {job.name for job in JOBS}:
        parser.error(f"there is no job {min(unknown)}; the jobs are:\n{listing}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    bench = Bench(arguments.program.resolve(), BUILD / "bench", arguments.seed)
    bench.folder.mkdir(parents=True, exist_ok=True)
    names = arguments.jobs or [job.name for job in JOBS if arguments.all or not job.slow]
    short = []
    for job in (job for job in JOBS if job.name in names):
        print(f"{job.name}: {job.title}", flush=True)
        try:
            if isinstance(job, Job):
                met = run_job(job, bench, arguments.rounds)
            elif isinstance(job, Study):
                met = job.run(bench)
            else:
                met = run_delay_job(job, bench, arguments.rounds)
        except BenchError as error:
            print(f"  FAILED: {error}")
            met = False
        bench.output_path.unlink(missing_ok=True)
        if not met:
            short.append(job.name)
    print(f"Failed or missed: {', '.join(short)}" if short else "Every job reached what it must.")
    return 1 if short else 0


if __name__ == "__main__":
    sys.exit(main())
