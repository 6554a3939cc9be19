"""CLARA (Kaufman and Rousseeuw, 1990): medoids chosen on samples, and judged on all the rows."""

from collections.abc import Callable, Iterator

import numpy as np

from course_lib.algorithms.medoids.assignment import Assignment, assigned, matrix_of
from course_lib.core.types import Floats, Ints, Rows
from course_lib.proximity.measures import Measure


def draw_sample(n: int, size: int, keep: Ints, generator: np.random.Generator) -> Ints:
    """`size` different rows out of n: first those in `keep`, and the rest at random."""
    drawn = generator.choice(n, size, replace=False)
    return np.concatenate([keep, drawn[~np.isin(drawn, keep)]])[:size]


def clara(
    measure: Measure,
    rows: Rows,
    solve: Callable[[Floats], Ints],
    keep: Ints,
    sample_size: int,
    n_draws: int,
    generator: np.random.Generator,
) -> Iterator[tuple[Ints, Assignment, Assignment]]:
    """Find medoids in each of several samples, and keep those that serve all the rows best."""
    best = None
    for _ in range(n_draws):
        sample = draw_sample(len(rows), sample_size, keep, generator)
        medoids = sample[solve(matrix_of(measure, rows, sample))]
        trial = assigned(measure, rows, medoids)
        if best is None or trial.cost < best.cost:
            best, keep = trial, medoids  # the best medoids so far join every later sample
        yield sample, trial, best
