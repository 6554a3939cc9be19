"""Time the library beside its peers, and print Markdown tables."""

import argparse
import importlib
import sys
import time
from collections import defaultdict
from contextlib import ExitStack
from statistics import geometric_mean

from threadpoolctl import threadpool_limits

from benchmarks.jobs import FAMILIES
from benchmarks.race import Clock, Result, race
from course_lib import use_threads

REPORTS = ["memory", "sliders", "lessons", "first_run", "browser"]


def _ms(seconds: float) -> str:
    return f"{seconds * 1e3:,.0f}" if seconds >= 0.1 else f"{seconds * 1e3:.3g}"


def _row(result: Result) -> str:
    times = [_ms(result.ours), _ms(result.theirs), f"{result.theirs / result.ours:.1f}"]
    ours, theirs, ratio = times if result.agreed else ["", "", "**answers differ**"]
    cells = [result.job, result.shape, ours, result.peer, theirs, ratio, result.note]
    return f"| {' | '.join(cells)} |"


def race_all(families: list[str], only: str, clock: Clock, one_thread: bool) -> bool:
    """Print each case, then each job's summary, and return whether all the answers agreed."""
    print(
        "| Job | Input | Ours, ms | Fastest peer | Peer, ms | Ratio | Note |\n" + "|---" * 7 + "|"
    )
    ratios, agreed = defaultdict(list), True
    for family in families:
        for case in importlib.import_module(f"benchmarks.jobs.{family}").cases():
            if only in f"{case.job} {case.shape}":
                with ExitStack() as limits:
                    if one_thread:
                        limits.enter_context(threadpool_limits(1))
                        limits.enter_context(use_threads(1))
                    result = race(case, clock)
                print(_row(result), flush=True)
                agreed &= result.agreed
                if result.agreed:
                    ratios[case.job].append(result.theirs / result.ours)
    print("\n| Job | Cases | Geometric mean | Worst | Best |\n" + "|---" * 5 + "|")
    for job, each in ratios.items():
        summary = f"{geometric_mean(each):.1f} | {min(each):.1f} | {max(each):.1f}"
        print(f"| {job} | {len(each)} | {summary} |")
    return agreed


def main() -> None:
    """Run the parts named on the command line, or all of them."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join([*FAMILIES, *REPORTS])}")
    parser.add_argument("--only", default="", help="keep the rows whose name has this text")
    parser.add_argument("--cpu", action="store_true", help="processor time, one thread: for tuning")
    options = parser.parse_args()
    parts = options.parts or [*FAMILIES, *REPORTS]
    for unknown in set(parts) - {*FAMILIES, *REPORTS}:
        parser.error(f"there is no part called {unknown!r}")
    clock = time.process_time if options.cpu else time.perf_counter
    families = [part for part in parts if part in FAMILIES]
    agreed = not families or race_all(families, options.only, clock, options.cpu)
    for part in parts:
        if part in REPORTS:
            print(flush=True)
            importlib.import_module(f"benchmarks.{part}").report(options.only, clock)
    sys.exit(not agreed)


if __name__ == "__main__":
    main()
