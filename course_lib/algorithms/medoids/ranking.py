"""What every k-medoids search keeps: each point's nearest and second-nearest medoid.

``D[h, p]`` is the dissimilarity between the points h and p. A medoid is known by its slot j,
which is also the number of its cluster, and ``medoids[j]`` is its row.
"""

from typing import NamedTuple

import numpy as np

from course_lib.core.compiling import inlined, inlined_sum, kernel
from course_lib.core.types import Floats, Ints

#: Costs that differ by less than this share count as tied, so that rounding decides nothing.
TIE = 1e-12


class Ranking(NamedTuple):
    """A choice of medoids, and what follows from it."""

    medoids: Ints
    owner: Ints  # for each point, the slot of its nearest medoid
    runner_up: Ints  # and of the next nearest
    first: Floats  # the distances to those two
    second: Floats
    removal: Floats  # for each medoid, the rise in cost if it left and nothing took its place
    cost: Floats  # one cell: the sum of `first`


@inlined
def offer(ranking: Ranking, p: int, j: int, distance: float) -> None:
    """Let medoid j become point p's nearest or second-nearest, if it is near enough."""
    if distance < ranking.first[p]:
        ranking.runner_up[p], ranking.second[p] = ranking.owner[p], ranking.first[p]
        ranking.owner[p], ranking.first[p] = j, distance
    elif distance < ranking.second[p]:
        ranking.runner_up[p], ranking.second[p] = j, distance


@inlined
def rank_point(D: Floats, ranking: Ranking, p: int) -> None:
    """Find point p's two nearest medoids afresh."""
    nearest, runner_up, first, second = 0, 0, np.inf, np.inf
    for j in range(len(ranking.medoids)):
        distance = D[ranking.medoids[j], p]
        if distance < first:
            nearest, runner_up, first, second = j, nearest, distance, first
        elif distance < second:
            runner_up, second = j, distance
    ranking.owner[p], ranking.runner_up[p] = nearest, runner_up
    ranking.first[p], ranking.second[p] = first, second


@inlined
def add_up(ranking: Ranking) -> None:
    """Bring the cost and the removal costs up to date."""
    for j in range(len(ranking.removal)):
        ranking.removal[j] = 0.0
    cost = 0.0
    for p in range(len(ranking.first)):
        cost += ranking.first[p]
        ranking.removal[ranking.owner[p]] += ranking.second[p] - ranking.first[p]
    ranking.cost[0] = cost


@kernel
def rank_all(D: Floats, ranking: Ranking) -> None:
    """Rank the medoids for every point. A tie goes to the lowest slot."""
    for p in range(len(D)):
        rank_point(D, ranking, p)
    add_up(ranking)


def ranked(D: Floats, medoids: Ints) -> Ranking:
    """The ranking that follows from these medoids."""
    n, k = len(D), len(medoids)
    slots, distances = np.empty((2, n), np.int64), np.empty((2, n))
    chosen, totals = np.array(medoids, np.int64), (np.empty(k), np.empty(1))
    ranking = Ranking(chosen, slots[0], slots[1], distances[0], distances[1], *totals)
    rank_all(D, ranking)
    return ranking


@kernel
def swap(D: Floats, ranking: Ranking, j: int, h: int) -> None:
    """Put point h in the place of medoid j."""
    ranking.medoids[j] = h
    for p in range(len(D)):
        if ranking.owner[p] == j or ranking.runner_up[p] == j:
            rank_point(D, ranking, p)
        else:
            offer(ranking, p, j, D[h, p])
    add_up(ranking)


@inlined
def case_and_term(D: Floats, ranking: Ranking, j: int, h: int, p: int) -> tuple[int, float]:
    """What happens to point p when medoid j leaves and h enters, and what that adds to the cost."""
    now, fallback, to_newcomer = ranking.first[p], ranking.second[p], D[h, p]
    if ranking.owner[p] == j:
        if fallback <= to_newcomer:
            return 1, fallback - now  # loses its medoid, and goes to the second-nearest
        return 2, to_newcomer - now  # loses its medoid, and goes to the newcomer
    if now <= to_newcomer:
        return 3, 0.0  # stays where it is
    return 4, to_newcomer - now  # leaves its medoid for the newcomer


@inlined_sum
def swap_cost(D: Floats, ranking: Ranking, j: int, h: int) -> float:
    """The change in cost: the sum of the terms of all the points, j and h included."""
    change = 0.0
    for p in range(len(D)):
        change += case_and_term(D, ranking, j, h, p)[1]
    return change


@inlined
def is_medoid(ranking: Ranking, h: int) -> bool:
    """Whether point h is one of the medoids."""
    found = False
    for j in range(len(ranking.medoids)):
        found |= ranking.medoids[j] == h
    return found


@inlined
def helps(ranking: Ranking, change: float) -> bool:
    """Whether a change lowers the cost by more than rounding could."""
    return change < -TIE * ranking.cost[0]
