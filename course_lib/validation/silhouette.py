"""The silhouette: is each object nearer to its own cluster than to the next best?"""

from typing import Any

import numpy as np

from course_lib.core.checks import check_labels
from course_lib.core.compiling import kernel
from course_lib.core.errors import InputError
from course_lib.core.threads import in_parallel
from course_lib.core.types import Data, Floats, Ints, Rows
from course_lib.proximity.measures import Measure, for_measure
from course_lib.proximity.pairwise import distances
from course_lib.proximity.spaces import Metric, space_for


@kernel
def mean_distances(
    measure: Measure, X: Rows, bounds: Ints, a: Floats, b: Floats, start: int, stop: int
) -> None:
    """Find each row's mean distance to its own cluster, a, and to the nearest other one, b."""
    for i in range(start, stop):
        for j in range(len(bounds) - 1):
            first, end = bounds[j], bounds[j + 1]
            total = 0.0
            for member in range(first, end):
                if member != i:
                    total += measure.distance(X[i], X[member])
            if first <= i < end:
                a[i] = total / max(end - first - 1, 1)
            else:
                b[i] = np.minimum(b[i], total / (end - first))


def cluster_sizes(labels: Ints, index: str) -> Ints:
    """The size of each cluster, for an index that needs two or more."""
    sizes = np.bincount(labels[labels >= 0])
    if len(sizes) < 2:
        raise InputError(
            f"{index} compares clusters with each other, so it needs at least 2, and the labels "
            f"hold {len(sizes)}. To ask whether there is only one, use cluster_evidence."
        )
    return sizes


def silhouette_of_rows(measure: Measure, rows: Rows, labels: Ints) -> Floats:
    """`silhouette` for data that a space has read, and labels numbered 0, 1, 2..."""
    sizes = cluster_sizes(labels, "The silhouette")
    order = np.argsort(labels, kind="stable")[len(labels) - sizes.sum() :]
    members, bounds = rows[order], np.concatenate([[0], np.cumsum(sizes)])
    a, b = np.zeros(len(order)), np.full(len(order), np.inf)
    routine, work = for_measure(measure, mean_distances), members.size + 4 * len(order)
    in_parallel(routine, measure, members, bounds, a, b, n_items=len(order), work_per_item=work)
    for i in np.flatnonzero(np.isnan(a + b)):
        other = np.isnan(distances(measure, members[i : i + 1], members)[0])
        other[i] = False
        raise InputError(
            f"Rows {order[i]} and {order[other.argmax()]} have no column in common, so there is "
            "no distance between them. Drop one of them, or fill a gap."
        )
    scored = (a != b) & (sizes[labels[order]] > 1)
    a, b = a[scored], b[scored]
    values = np.zeros(len(labels))
    # This is (b - a) / max(a, b), in a form that still has an answer if one of them is infinite.
    values[order[scored]] = np.sign(b - a) * (1 - np.minimum(a, b) / np.maximum(a, b))
    return values


def silhouette(X: Data, labels: Data, metric: Metric = None, **params: Any) -> Floats:
    """How much nearer each object is to its own cluster than to the next best, from -1 to 1.

    With a the object's mean distance to the rest of its cluster, and b its least mean distance to
    another cluster, the value is (b - a) / max(a, b).

    Parameters
    ----------
    X : array-like of shape (n, l)
        The objects, or their distances if `metric` is "precomputed".
    labels : array-like of shape (n,)
        Numbers or words, naming at least two clusters. The label -1 means noise.
    metric : str or callable, optional
        Any metric of `pairwise`, or "precomputed". The default is Euclidean, and refuses a table
        that looks like a matrix of distances.
    **params
        Settings of the metric, as for `pairwise`.

    Returns
    -------
    ndarray of shape (n,)
        Take the mean to score the whole clustering.

    Notes
    -----
    An object alone in its cluster scores 0. So does noise, which is no cluster to the others:
    calling the awkward objects noise earns nothing for them. scikit-learn treats -1 as a cluster.
    Time grows with the square of n, and memory only with n.

    Examples
    --------
    >>> silhouette([[0], [2], [10]], [0, 0, 1])
    array([0.8 , 0.75, 0.  ])
    """
    measure, rows = space_for(metric, params).learn(X)
    return silhouette_of_rows(measure, rows, check_labels(labels, len(rows)))
