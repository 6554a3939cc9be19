"""`pairwise` beside SciPy's `cdist`."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from benchmarks.race import Case
from course_lib import data, pairwise

SCIPY_NAMES = {
    "euclidean": "euclidean",
    "sqeuclidean": "sqeuclidean",
    "manhattan": "cityblock",
    "chebyshev": "chebyshev",
    "minkowski": "minkowski",
    "cosine": "cosine",
    "matching": "hamming",
    "jaccard": "jaccard",
}


def cases() -> Iterator[Case]:
    generator = np.random.default_rng(0)
    shapes = [(300, 4), (2000, 2), (2000, 8), (600, 256)]
    tables = {f"{n:,} x {d}": generator.normal(size=(n, d)) for n, d in shapes}
    tables["digits, 1,000 x 64"] = data.digits()[0].to_numpy()[:1000].copy()
    for metric, theirs in SCIPY_NAMES.items():
        settings = {"p": 3} if metric == "minkowski" else {}
        for shape, table in tables.items():
            X = table > table.mean() if metric in ("matching", "jaccard") else table
            ours = partial(pairwise, X, metric=metric, **settings)
            peers = {"SciPy": partial(cdist, X, X, theirs, **settings)}
            yield Case("pairwise", f"{metric}, {shape}", ours, peers, np.allclose)
