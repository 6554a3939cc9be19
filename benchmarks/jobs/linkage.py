"""Agglomerative clustering beside fastcluster and SciPy, from vectors to the whole tree."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import fastcluster
import numpy as np
from scipy.cluster import hierarchy
from sklearn.datasets import make_blobs

from benchmarks.race import Case
from course_lib import Agglomerative, data


def _blobs(n: int, d: int) -> np.ndarray:
    return make_blobs(n, d, centers=20, random_state=0)[0]


def _tree(X: np.ndarray, linkage: str) -> np.ndarray:
    return Agglomerative(2, linkage).fit(X).linkage_matrix_


def _agree(ours: np.ndarray, theirs: np.ndarray) -> bool:
    return np.allclose(ours, theirs, rtol=1e-9, atol=0)


def cases() -> Iterator[Case]:
    rng, digits = np.random.default_rng(0), data.digits()[0].to_numpy()
    for name, X in [
        ("300 x 2", _blobs(300, 2)),
        ("8,000 x 8", _blobs(8000, 8)),
        ("rings, 4,000 x 2", data.rings(4000)[0]),
        ("noise, 1,000 x 256", rng.normal(size=(1000, 256))),
        # Whole-number pixels tie, and each library breaks ties in its own way.
        ("digits, jittered, 1,797 x 64", digits + rng.uniform(0, 0.01, digits.shape)),
    ]:
        for linkage in ("single", "average", "ward"):
            peers = {}
            if linkage != "average":
                peers["fastcluster (vectors)"] = partial(fastcluster.linkage_vector, X, linkage)
            if linkage == "average" or len(X) < 2000:  # on more rows, a matrix only slows them
                peers["fastcluster (matrix)"] = partial(fastcluster.linkage, X, linkage)
            if len(X) < 1000:
                peers["SciPy"] = partial(hierarchy.linkage, X, linkage)
            yield Case(f"{linkage} linkage", name, partial(_tree, X, linkage), peers, _agree)


def _on(linkage: str, n: int) -> Callable[[], Any]:
    return partial(_tree, _blobs(n, 8), linkage)


MEMORY = {f"{name} linkage": (4000, partial(_on, name)) for name in ("single", "ward")}
