"""What `Agglomerative` and `Divisive` have in common."""

from functools import partial

import numpy as np
import pytest
from scipy.cluster import hierarchy
from sklearn.utils.estimator_checks import parametrize_with_checks

from course_lib import Agglomerative, Divisive, InputError, data, pairwise
from course_lib.algorithms.hierarchy.linkages import LINKAGES

X = data.moons(40)[0]
MAKERS = {name: partial(Agglomerative, linkage=name) for name in LINKAGES} | {"diana": Divisive}


@pytest.fixture(params=MAKERS)
def make(request):
    return MAKERS[request.param]


@parametrize_with_checks([Agglomerative(), Agglomerative(linkage="average"), Divisive()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("values", [[0, 1, 2, 3], [0, 2, 7], [4]])
def test_a_cut_gives_exactly_the_count_whatever_the_heights(make, values):
    for k in range(1, len(values) + 1):
        model = make(k).fit(np.c_[values])
        assert sorted(set(model.labels_)) == list(range(k)) and model.n_clusters_ == k


def test_equal_rows_are_never_parted(make):
    values = np.c_[[5, 5, 5, 9, 9]]
    model = make(2).fit(values)
    assert model.labels_.tolist() == make(height=0).fit_predict(values).tolist() == [0, 0, 0, 1, 1]
    for attempt in (
        lambda: model.cut(3),
        lambda: make(3).fit(values),
        lambda: Divisive(3, metric="precomputed").fit(pairwise(values)),
    ):
        with pytest.raises(InputError, match="only 2 distinct rows"):
            attempt()


def test_cutting_again_equals_fitting_again(make):
    model = make().fit(X)
    assert np.array_equal(model.cut(7), make(7).fit_predict(X))
    assert np.array_equal(model.cut(height=1.5), make(height=1.5).fit_predict(X))
    assert not model.cut(height=np.inf).any()


@pytest.mark.parametrize("radius", [0, 0.6, 2, np.inf])
def test_a_cut_by_radius_keeps_the_largest_branches_that_fit(make, radius):
    model, D = make(radius=radius).fit(X), pairwise(X)

    def kept(node):
        members = sorted(node.pre_order())
        fits = D[np.ix_(members, members)].max(axis=1).min() <= radius
        return [members] if fits else kept(node.left) + kept(node.right)

    found = [np.flatnonzero(model.labels_ == c).tolist() for c in range(model.n_clusters_)]
    assert found == sorted(kept(hierarchy.to_tree(model.linkage_matrix_)))


@pytest.mark.parametrize("cut", [{"n_clusters": 5}, {"height": 1.2}, {"radius": 1.5}])
def test_the_last_step_is_the_fit(make, cut):
    before = X.copy()
    *_, last = make(**cut).steps(X)
    model = make(**cut).fit(X)
    assert np.array_equal(last.labels, model.labels_) and last.n_clusters == model.n_clusters_
    assert np.array_equal(X, before)


@pytest.mark.parametrize(
    ("options", "table", "message"),
    [
        ({"n_clusters": 2, "height": 1}, X, "Give only one"),
        ({"n_clusters": 0}, X, "at least 1"),
        ({"n_clusters": 41}, X, "more than the number of rows"),
        ({"height": -1}, X, "height must be at least 0"),
        ({"radius": np.nan}, X, "radius must be a number"),
        ({}, pairwise([[0], [2], [7]]), 'metric="precomputed"'),
        ({"metric": "precomputed"}, [[1, 1, 0], [1, 1, 0], [0, 0, 1]], "diagonal is not 0"),
        ({"metric": "gower"}, [[1, np.nan], [np.nan, 2]], "no column in common"),
        ({}, [1, 3, 5], "flat list"),
    ],
)
@pytest.mark.parametrize("kind", [Agglomerative, Divisive])
def test_bad_input(kind, options, table, message):
    with pytest.raises(InputError, match=message):
        kind(**options).fit(table)
