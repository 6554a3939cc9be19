import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.cluster import hierarchy

from course_lib import DBSCAN, Agglomerative, GridClustering, InputError, data, plot


@pytest.fixture
def ax():
    return Figure().subplots()


def arches(ax, colour=None):
    lines = [line for line in ax.lines if colour in (None, line.get_color())]
    return np.concatenate([line.get_xydata().reshape(-1, 5, 2)[:, :4] for line in lines])


def test_a_dendrogram_by_hand(ax):
    model = Agglomerative(2, "complete").fit([[7], [0], [2]])
    plot.dendrogram(ax, model, names=["$a", "b", "c"])
    assert [text.get_text() for text in ax.get_xticklabels()] == ["$a", "b", "c"]
    assert arches(ax, plot.colour(1)).tolist() == [[[1, 0], [1, 2], [2, 2], [2, 0]]]
    assert arches(ax, plot.INK).tolist() == [[[0, 0], [0, 7], [1.5, 7], [1.5, 2]]]


def test_no_branch_of_scipys_tree_is_drawn_in_pieces(ax):
    tree = hierarchy.linkage(data.moons(50)[0], "average")
    places = np.argsort(plot.dendrogram(ax, tree, made=10))
    for node in hierarchy.to_tree(tree, rd=True)[1]:
        assert np.ptp(places[node.pre_order()]) == node.count - 1
    assert sorted(arches(ax, plot.FAINT)[:, 1, 1]) == tree[10:, 2].tolist()


def test_a_tree_of_one_leaf(ax):
    assert plot.dendrogram(ax, Agglomerative(1).fit([[0]])).tolist() == [0]


@pytest.mark.parametrize(
    "tree", [Agglomerative(), data.eight_points(), [[0, 9, 1, 2]], [[0, 1, 1, 2], [2, 3, 2, 2]]]
)
def test_what_is_not_a_tree_is_refused(ax, tree):
    with pytest.raises(InputError, match="needs a fitted"):
        plot.dendrogram(ax, tree)


def test_cores_are_larger_than_borders_and_noise_is_crossed(ax):
    X = [[0, 0], [1, 0], [2, 0], [9, 0]]
    plot.cores(ax, X, DBSCAN(1, 3).fit(X))
    drawn = {tuple(line.get_xdata()): line for line in ax.lines if line.get_visible()}
    assert drawn[1,].get_markersize() > drawn[0, 2].get_markersize()
    assert drawn[9,].get_marker() == "x"


def test_a_cell_is_drawn_around_its_points(ax):
    model = GridClustering([2, 3], 1, origin=1).fit([[0, 5]])
    plot.cells(ax, model.cells_, model.cell_labels_, [2, 3], 1)
    assert ax.collections[0].get_paths()[0].get_extents().bounds == (-1, 4, 2, 3)
