"""Many planted groups: illustrative data on which plain k-means nearly always gets stuck."""

import numpy as np

from course_lib.core.checks import check_integer, check_random_state, check_real
from course_lib.core.errors import InputError
from course_lib.core.types import Floats, Ints, Seed

#: Placing the groups takes time that grows as the square of their number.
MAX_GROUPS = 1000


def planted_groups(
    n: int = 600, k: int = 15, spread: float = 0.17, imbalance: float = 1.0, seed: Seed = 0
) -> tuple[Floats, Ints]:
    """`k` round groups scattered over a square, with no two centres nearer than 1.

    Parameters
    ----------
    n : int
        Points in all, in random order.
    k : int
        Up to 1,000.
    spread : float
        Each group's standard deviation. Neighbours begin to overlap at about 0.2.
    imbalance : float
        Every third group is this many times as large as the others.
    seed : int or Generator

    Returns
    -------
    X : ndarray of shape (n, 2)
    groups : ndarray of shape (n,)

    Examples
    --------
    >>> np.bincount(planted_groups(440, k=6, imbalance=20)[1])
    array([200,  10,  10, 200,  10,  10])
    """
    if check_integer("k", k, minimum=1) > MAX_GROUPS:
        raise InputError(f"k={k} is over the limit of {MAX_GROUPS:,} groups.")
    check_integer("n", n, minimum=k)
    check_real("spread", spread, minimum=0, finite=True)
    check_real("imbalance", imbalance, minimum=1, maximum=1e6)
    generator = check_random_state(seed)
    centres, side, attempts = np.empty((0, 2)), np.sqrt(np.pi * k) * 0.8, 0
    while len(centres) < k:
        attempts += 1
        if attempts % (100 * k) == 0:  # a few badly placed centres can fill a small square
            side *= 1.1
        place = generator.uniform(0, side, 2)
        if (np.square(centres - place).sum(axis=1) >= 1).all():
            centres = np.vstack([centres, place])
    shares = np.cumsum(np.where(np.arange(k) % 3, 1, imbalance))
    sizes = np.diff(np.round(n * shares / shares[-1]).astype(int), prepend=0)
    for empty in np.flatnonzero(sizes == 0):
        sizes[sizes.argmax()] -= 1
        sizes[empty] = 1
    groups = generator.permutation(np.arange(k).repeat(sizes))
    return centres[groups] + spread * generator.normal(size=(n, 2)), groups
