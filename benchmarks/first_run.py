"""Each notebook on one core with nothing compiled, as if it were the first that a student opens."""

from tempfile import TemporaryDirectory

from benchmarks.lessons import notebooks, run
from benchmarks.race import Clock


def report(only: str, clock: Clock) -> None:
    print("| Lesson | Longest cell, s | Whole notebook, s | Peak, MB |\n" + "|---" * 4 + "|")
    for path in notebooks(only):
        with TemporaryDirectory() as empty_cache:
            result = run(path, NUMBA_CACHE_DIR=empty_cache)
        figures = f"{result.longest_cell:.1f} | {result.total:.1f} | {result.megabytes:.0f}"
        print(f"| {path.stem} | {figures} |", flush=True)
