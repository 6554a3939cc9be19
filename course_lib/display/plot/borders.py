"""The borders between the territories of some centres."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial import Voronoi

from course_lib.core.types import Data
from course_lib.display.plot.plane import coordinates, links


def borders(ax: Axes, positions: Data, **look: Any) -> None:
    """Draw the lines on which two centres are equally near, and no other is nearer.

    These bound the centres' Voronoi cells. Call it after the limits of `ax` are fixed.
    """
    xy = np.unique(coordinates(positions), axis=0)
    seen = np.vstack([xy, np.column_stack([ax.get_xlim(), ax.get_ylim()])])
    middle, reach = seen.mean(axis=0), 10 * np.ptp(seen, axis=0).max()
    fence = reach * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])  # makes every border finite
    cells = Voronoi(np.vstack([xy - middle, fence]))
    between_centres = cells.ridge_points.max(axis=1) < len(xy)
    ends = middle + cells.vertices[np.array(cells.ridge_vertices)[between_centres]]
    links(ax, ends[:, 0], ends[:, 1], **{"linestyle": "--", "linewidth": 1.0} | look)
