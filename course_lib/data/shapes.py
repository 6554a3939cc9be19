"""Illustrative points in the plane, in random order. The same seed gives the same points.

Each function returns ``(X, groups)``: the points, and the group that each was drawn from. The
shapes lie roughly within -5 to 5 on both axes.
"""

import numpy as np

from course_lib.core.checks import check_integer, check_random_state, check_real
from course_lib.core.types import Floats, Ints, Seed


def _groups(n: int, k: int, seed: Seed) -> tuple[Ints, np.random.Generator]:
    generator = check_random_state(seed)
    groups = np.arange(check_integer("n", n, minimum=1)) % check_integer("k", k, minimum=1)
    return generator.permutation(groups), generator


def _on_circle(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _jitter(X: Floats, spread: float, generator: np.random.Generator) -> Floats:
    return X + check_real("spread", spread, minimum=0, finite=True) * generator.normal(size=X.shape)


def blobs(n: int = 150, k: int = 3, spread: float = 0.6, seed: Seed = 0) -> tuple[Floats, Ints]:
    """`k` round groups of equal size and standard deviation `spread`, on a circle of radius 3.

    Examples
    --------
    >>> X, groups = blobs(90)
    >>> X.shape, np.bincount(groups)
    ((90, 2), array([30, 30, 30]))
    """
    groups, generator = _groups(n, k, seed)
    return _jitter(3 * _on_circle(np.pi / 2 + 2 * np.pi * groups / k), spread, generator), groups


def rings(n: int = 300, spread: float = 0.2, seed: Seed = 0) -> tuple[Floats, Ints]:
    """Two rings about one centre, of radius 1.5 and 4."""
    groups, generator = _groups(n, 2, seed)
    X = (1.5 + 2.5 * groups[:, None]) * _on_circle(generator.uniform(0, 2 * np.pi, n))
    return _jitter(X, spread, generator), groups


def moons(n: int = 300, spread: float = 0.2, seed: Seed = 0) -> tuple[Floats, Ints]:
    """Two interlocking half circles."""
    groups, generator = _groups(n, 2, seed)
    upper = 3 * _on_circle(generator.uniform(0, np.pi, n)) - [1.5, 0.75]
    return _jitter(upper * (1 - 2 * groups[:, None]), spread, generator), groups


def noise(n: int = 150, seed: Seed = 0) -> tuple[Floats, Ints]:
    """Points uniform on a square: one group, with no structure."""
    groups, generator = _groups(n, 1, seed)
    return generator.uniform(-4.5, 4.5, (n, 2)), groups


def noise_to_blobs(structure: float, n: int = 150, seed: Seed = 0) -> tuple[Floats, Ints]:
    """Uniform noise at `structure` 0, three blobs at 1. Each point slides to its nearest blob."""
    share = check_real("structure", structure, minimum=0, maximum=1)
    generator = check_random_state(seed)
    start, _ = noise(n, generator)
    centres = 3 * _on_circle(np.pi / 2 + 2 * np.pi * np.arange(3) / 3)
    groups = (start @ centres.T).argmax(axis=1)
    return (1 - share) * start + share * _jitter(centres[groups], 0.5, generator), groups
