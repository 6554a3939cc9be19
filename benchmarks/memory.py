"""Peak memory at one size and at ten times it. A linear method grows tenfold at most."""

import importlib
import tracemalloc
from collections.abc import Callable
from typing import Any

from benchmarks.jobs import FAMILIES
from benchmarks.race import Clock


def peak_megabytes(call: Callable[[], Any]) -> float:
    """The most that a call holds at once. NumPy and Numba both report to `tracemalloc`."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def report(only: str, clock: Clock) -> None:
    print("| Method | Rows | Peak, MB | At ten times the rows | Growth |\n" + "|---" * 5 + "|")
    for family in FAMILIES:
        module = importlib.import_module(f"benchmarks.jobs.{family}")
        for name, (n, prepare) in getattr(module, "MEMORY", {}).items():
            if only in name:
                prepare(n)()  # the compiler's own memory is not the method's
                small, large = peak_megabytes(prepare(n)), peak_megabytes(prepare(10 * n))
                print(f"| {name} | {n:,} | {small:.1f} | {large:.1f} | {large / small:.1f} |")
