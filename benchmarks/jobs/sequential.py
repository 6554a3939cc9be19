"""BSAS beside pyclustering's.

Its C++ core updates a mean wrongly (0 and 3 give 3), so it agrees only where groups are far apart.
On the digits, the peer is its Python form, which is right.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from pyclustering.cluster.bsas import bsas
from sklearn.datasets import make_blobs

from benchmarks.race import Case
from course_lib import BSAS, data


def _planted(n: int, d: int, k: int) -> np.ndarray:
    """Unit blobs 30 apart or more, on a grid."""
    centres = np.zeros((k, d))
    centres[:, 0], centres[:, 1] = np.divmod(np.arange(k), 7)
    return make_blobs(n, d, centers=30 * centres, random_state=0)[0]


def _pyclustering(rows: list[Any], threshold: float, cap: int, core: bool) -> list[list[int]]:
    rows = rows if core else [list(row) for row in rows]  # the Python form writes to its input
    return bsas(rows, cap, threshold, ccore=core).process().get_clusters()


def _agree(labels: np.ndarray, clusters: list[list[int]]) -> bool:
    return [np.flatnonzero(labels == c).tolist() for c in range(labels.max() + 1)] == clusters


def cases() -> Iterator[Case]:
    for name, X, threshold, cap in [
        ("300 x 2", _planted(300, 2, 5), 10, 5),
        ("200,000 x 8", _planted(200_000, 8, 20), 10, 20),
        ("50,000 x 2", _planted(50_000, 2, 50), 10, 50),
        ("5,000 x 256", _planted(5000, 256, 10), 28, 10),
        ("digits, 1,797 x 64", data.digits()[0].to_numpy().copy(), 40.5, 30),
    ]:
        ours = partial(BSAS(threshold, cap).fit_predict, X)
        core = "digits" not in name
        theirs = partial(_pyclustering, X.tolist(), threshold, cap, core)
        peers = {f"pyclustering ({'C++' if core else 'Python'})": theirs}
        yield Case("BSAS", f"{name}, {cap} clusters", ours, peers, _agree)


def _bsas_on(n: int) -> Callable[[], Any]:
    return partial(BSAS(10, 20).fit, _planted(n, 8, 20))


MEMORY = {"BSAS": (200_000, _bsas_on)}
