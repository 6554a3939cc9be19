"""The records of a k-medoids run, and the account of one swap."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from course_lib.algorithms.medoids.ranking import Ranking, case_and_term
from course_lib.core.steps import Step
from course_lib.core.types import Floats, Ints


@dataclass(frozen=True, eq=False)
class MedoidStep(Step):
    """The medoids after one decision.

    Attributes
    ----------
    action : {"start", "build", "swap", "reject", "perturb", "sample", "stop"}
    medoids : ndarray of int
        The row of each cluster's medoid.
    cost : float
        The sum of the dissimilarities from the points to their medoids.
    leaving, entering : int
        The rows that a swap exchanges, or would have; -1 where there is none.
    cases, terms : ndarray or None
        For a swap, each point's case, from 1 to 4, and what it adds to the cost.
    trial_medoids, trial_cost : ndarray and float, or None
        What a perturbation or a sample led to, whether or not it was kept.
    sample : ndarray or None
        The rows of CLARA's sample.
    """

    action: str
    medoids: Ints
    cost: float
    leaving: int = -1
    entering: int = -1
    cases: Ints | None = None
    terms: Floats | None = None
    trial_medoids: Ints | None = None
    trial_cost: float | None = None
    sample: Ints | None = None


def labels_of(D: Floats, medoids: Ints) -> Ints:
    """Each point's nearest medoid. A medoid is in its own cluster, even if tied with another."""
    labels = D[medoids].argmin(axis=0)
    labels[medoids] = np.arange(len(medoids))
    return labels


def step_at(D: Floats, medoids: Ints, action: str, sentence: str, **details: Any) -> MedoidStep:
    """A record of these medoids. ``{cost}`` in the sentence stands for their cost."""
    cost = float(D[medoids].min(axis=0).sum())
    told = sentence.format(cost=amount(cost))
    return MedoidStep(told, labels_of(D, medoids), action, medoids, cost, **details)


def cases_and_terms(D: Floats, ranking: Ranking, j: int, h: int) -> tuple[Ints, Floats]:
    """`case_and_term` for every point."""
    cases, terms = zip(*(case_and_term(D, ranking, j, h, p) for p in range(len(D))))
    return np.array(cases), np.array(terms)


def amount(value: float, sign: str = "") -> str:
    """A cost for a sentence: two decimals, unless that would hide it."""
    return f"{value:{sign},.2f}" if 0.1 <= abs(value) < 1e9 or not value else f"{value:{sign}.2g}"


def listed(rows: Ints) -> str:
    """Rows by name, as in "x1, x4"."""
    return ", ".join(f"x{row + 1}" for row in rows[:12]) + ("..." if len(rows) > 12 else "")
