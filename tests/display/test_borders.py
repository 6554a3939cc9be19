import numpy as np
import pytest
from matplotlib.figure import Figure

from course_lib import data, pairwise
from course_lib.display import plot


def ends_of_borders(centres):
    ax = Figure().subplots()
    plot.frame(ax, [[-5, -5], [5, 5]])
    plot.borders(ax, centres)
    return ax.lines[0].get_xydata().reshape(-1, 3, 2)[:, :2]


@pytest.mark.parametrize(
    "centres", [[[0, 0], [1, 1]], [[0, 0], [1, 0], [3, 0]], data.eight_points()], ids=len
)
def test_a_border_is_equally_near_to_its_two_nearest_centres(centres):
    ends = ends_of_borders(centres)
    apart = np.sort(pairwise(ends.reshape(-1, 2), centres))
    assert len(ends) >= len(centres) - 1
    np.testing.assert_allclose(apart[:, 0], apart[:, 1])


def test_one_place_has_no_border():
    assert not len(ends_of_borders([[1, 1], [1, 1]]))
