"""FasterPAM (Schubert and Rousseeuw, 2021), and a search that perturbs its answer."""

import numpy as np

from course_lib.algorithms.medoids.ranking import Ranking, helps, is_medoid, swap, swap_cost
from course_lib.core.compiling import inlined, kernel
from course_lib.core.types import Floats, Ints


@inlined
def collect_near(distances: Floats, limits: Floats, near: Ints) -> int:
    """List the points that are under their limits, and count them. There is no branch to guess."""
    count = np.uint64(0)
    for p in range(len(distances)):
        near[count] = p
        count += np.uint64(distances[p] < limits[p])
    return int(count)


@inlined
def best_to_replace(D: Floats, ranking: Ranking, h: int, change: Floats, near: Ints) -> int:
    """The medoid that h had best replace, or -1 if no swap helps. One pass costs all k swaps."""
    for j in range(len(change)):
        change[j] = ranking.removal[j]  # as if all j's points fell back on their second-nearest
    shared = 0.0
    for index in range(collect_near(D[h], ranking.second, near)):
        p = near[index]  # only a point nearer to h than to its second-nearest does otherwise
        shared += min(D[h, p] - ranking.first[p], 0.0)  # its gain, whichever medoid leaves
        change[ranking.owner[p]] += max(D[h, p], ranking.first[p]) - ranking.second[p]
    best, least = 0, np.inf
    for j in range(len(change)):
        if change[j] < least:
            best, least = j, change[j]
    return best if helps(ranking, shared + least) else -1


@kernel
def fasterpam(D: Floats, ranking: Ranking, last_swap: int, start: int, stop: int) -> int:
    """Go round the points, swapping each in at once if that helps, until a whole lap has not."""
    n = len(D)
    change, near = np.empty(len(ranking.medoids)), np.empty(n, np.int64)
    for turn in range(start, stop):
        if turn > last_swap + n:
            break
        h = turn % n
        j = best_to_replace(D, ranking, h, change, near)
        # The shortcut subtracts large sums, so the four cases have the last word.
        if j >= 0 and helps(ranking, swap_cost(D, ranking, j, h)):
            swap(D, ranking, j, h)
            last_swap = turn
    return last_swap


@kernel
def copy_ranking(source: Ranking, target: Ranking) -> None:
    """Make `target` the same as `source`."""
    for j in range(len(source.medoids)):
        target.medoids[j], target.removal[j] = source.medoids[j], source.removal[j]
    for p in range(len(source.first)):
        target.owner[p], target.runner_up[p] = source.owner[p], source.runner_up[p]
        target.first[p], target.second[p] = source.first[p], source.second[p]
    target.cost[0] = source.cost[0]


@kernel
def iterate(
    D: Floats, best: Ranking, trial: Ranking, kicks: Ints, turns: int, start: int, stop: int
) -> None:
    """Force a few random swaps on the best answer, run FasterPAM, and keep the result if no worse."""
    for attempt in range(start, stop):
        copy_ranking(best, trial)
        for kick in kicks[attempt]:
            j, h = divmod(kick, len(D))
            if not is_medoid(trial, h):
                swap(D, trial, j, h)
        begin = kicks[attempt, 0] % len(D)
        fasterpam(D, trial, begin, begin + 1, begin + 1 + turns)
        if trial.cost[0] <= best.cost[0]:
            copy_ranking(trial, best)
