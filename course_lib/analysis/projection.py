"""A flat map of objects that have many columns, or no coordinates at all."""

import numpy as np
import pandas as pd

from course_lib.core.errors import InputError
from course_lib.core.types import Data, Floats
from course_lib.proximity.distance_matrix import as_distance_matrix

MAX_ROWS = 3000


def project(D: Data) -> pd.DataFrame:
    """Place objects in a plane so as to keep their dissimilarities as well as a plane can.

    This is classical scaling, or principal coordinates. Given Euclidean distances, it finds the
    first two principal components.

    Parameters
    ----------
    D : array-like of shape (n, n)
        Dissimilarities between at most 3,000 objects, as from `pairwise` or `gower`.

    Returns
    -------
    DataFrame of shape (n, 2)
        Each column's name gives the share of the whole spread that lies along it.

    Examples
    --------
    >>> project([[0, 2, 7], [2, 0, 5], [7, 5, 0]])
       axis 1 (100% of the spread)  axis 2 (0% of the spread)
    0                         -3.0                        0.0
    1                         -1.0                        0.0
    2                          4.0                        0.0
    """
    if not 2 <= len(D) <= MAX_ROWS:
        raise InputError(f"A map shows 2 to {MAX_ROWS:,} objects, not {len(D):,}. Take a sample.")
    places, shares = classical_scaling(as_distance_matrix(D, None))
    places *= np.sign((places**3).sum(axis=0) + 1e-9 * places[0])  # the long tail to the right
    names = [f"axis {axis} ({share:.0%} of the spread)" for axis, share in enumerate(shares, 1)]
    return pd.DataFrame(places.round(12) + 0.0, columns=names)


def classical_scaling(D: Floats) -> tuple[Floats, Floats]:
    """Two coordinates for each object, and the share of the spread along each axis."""
    squares = D**2
    means = squares.mean(axis=0)
    products = (means + means[:, None] - means.mean() - squares) / 2  # dot products, once centred
    spreads, directions = np.linalg.eigh(products)  # from the least spread to the most
    spreads = np.where(spreads > 1e-12 * spreads[-1], spreads, 0)  # none can be negative
    widest = [-1, -2]
    places = directions[:, widest] * np.sqrt(spreads[widest])
    return places, spreads[widest] / (spreads.sum() or 1)
