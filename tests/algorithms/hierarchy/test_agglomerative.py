from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.metrics import adjusted_rand_score

from course_lib import Agglomerative, InputError, data, pairwise
from course_lib.algorithms.hierarchy.linkages import LINKAGES, WARD_TABLE_FEATURES
from course_lib.core import memory

RNG = np.random.default_rng(0)
TABLES = {
    "wine": data.wine()[0].to_numpy(),
    "moons": data.moons(300)[0],
    "noise in 21 dimensions": RNG.normal(size=(120, 21)),
    "far off in 40 dimensions": 1e3 + np.random.default_rng(1).normal(size=(120, 40)),
    "ever closer": np.sqrt(np.arange(200.0))[:, None],  # the chain runs through every point
}
LATTICE = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=2, max_size=12)
QUICK = settings(derandomize=True, deadline=None, max_examples=60)


def tree(X, linkage, **options):
    return Agglomerative(1, linkage, **options).fit(X).linkage_matrix_


def by_definition(A, B, linkage):
    if linkage in ("centroid", "ward"):
        weight = 2 * len(A) * len(B) / (len(A) + len(B)) if linkage == "ward" else 1
        return np.sqrt(weight) * np.linalg.norm(A.mean(axis=0) - B.mean(axis=0))
    return {"single": np.min, "complete": np.max, "average": np.mean}[linkage](cdist(A, B))


@pytest.mark.parametrize("algorithm", ["auto", "plain"])
@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("name", TABLES)
def test_the_tree_is_scipys(name, linkage, algorithm):
    X = TABLES[name]
    assert tree(X, linkage, algorithm=algorithm) == pytest.approx(hierarchy.linkage(X, linkage))


@pytest.mark.parametrize("linkage", ["single", "complete", "average"])
def test_other_metrics(linkage):
    X = TABLES["noise in 21 dimensions"][:25]
    expected = pytest.approx(hierarchy.linkage(pdist(X, "cityblock"), linkage))
    assert tree(X, linkage, metric="manhattan") == expected
    assert tree(squareform(pdist(X, "cityblock")), linkage, metric="precomputed") == expected
    assert tree(X, linkage, metric=lambda a, b: np.abs(a - b).sum()) == expected


@pytest.mark.parametrize("linkage", ["ward", "centroid"])
def test_weights_stretch_the_features(linkage):
    X = TABLES["moons"]
    weighted = tree(X, linkage, metric_params={"weights": [9, 1]})
    assert weighted == pytest.approx(hierarchy.linkage(X * [3, 1], linkage))


@pytest.mark.parametrize("linkage", LINKAGES)
@QUICK
@given(points=LATTICE)
def test_with_ties_every_merge_is_still_of_a_closest_pair(linkage, points):
    X = np.array(points, dtype=float)
    groups = {i: [i] for i in range(len(X))}
    for m, (a, b, height, size) in enumerate(tree(X, linkage, metric="euclidean")):
        least = min(by_definition(X[p], X[q], linkage) for p, q in combinations(groups.values(), 2))
        first, second = groups.pop(a), groups.pop(b)
        assert [height, by_definition(X[first], X[second], linkage)] == pytest.approx([least] * 2)
        groups[len(X) + m] = first + second
        assert size == len(first + second)


@pytest.mark.parametrize("linkage", ["complete", "centroid"])
@QUICK
@given(points=LATTICE)
def test_ties_fall_as_in_the_plain_algorithm(linkage, points):
    plain = tree(points, linkage, metric="euclidean", algorithm="plain")
    assert np.array_equal(tree(points, linkage, metric="euclidean"), plain)


@pytest.mark.parametrize("linkage", LINKAGES)
def test_a_tie_goes_to_the_lowest_rows(linkage):
    assert tree([[10], [0], [1], [11]], linkage)[:2, :2].tolist() == [[0, 3], [1, 2]]
    assert Agglomerative(2, linkage).fit_predict([[0], [1], [2]]).tolist() == [0, 0, 1]


def test_wards_heights_add_up_to_the_squared_error():
    heights = tree(data.eight_points(), "ward")[:, 2]
    assert (heights**2).sum() / 2 == pytest.approx(31)
    assert heights[-1] ** 2 / 2 == pytest.approx(317 / 15)


@pytest.mark.parametrize(
    ("linkage", "height"),
    [("single", 2), ("complete", 5), ("average", 3.59231), ("centroid", 3.35725)],
)
def test_the_last_merge_of_the_eight_points(linkage, height):
    assert tree(data.eight_points(), linkage)[-1, 2] == pytest.approx(height, abs=1e-5)


def test_an_inversion_and_its_cuts():
    model = Agglomerative(2, "centroid").fit([[0, 0], [2, 0], [1, 1.8]])
    assert model.linkage_matrix_[:, 2] == pytest.approx([2, 1.8])
    assert model.labels_.tolist() == [0, 0, 1]
    assert model.cut(height=1.9).tolist() == [0, 1, 2]


@pytest.mark.parametrize("linkage", LINKAGES)
def test_cuts_by_height_are_scipys(linkage):
    model = Agglomerative(height=0.7, linkage=linkage).fit(TABLES["moons"])
    theirs = hierarchy.fcluster(model.linkage_matrix_, 0.7, "distance")
    assert adjusted_rand_score(model.labels_, theirs) == 1


@pytest.mark.parametrize("linkage", LINKAGES)
def test_a_large_offset_costs_no_digits(linkage):
    X = RNG.integers(0, 10**6, (40, 2)).astype(float)
    assert tree(X + 1e15, linkage) == pytest.approx(tree(X, linkage), rel=1e-12)
    assert tree(np.float32([[30000], [30002]]), linkage)[0, 2] == 2
    assert tree(np.uint8([[10, 200], [40, 240]]), linkage)[0, 2] == 50


@pytest.mark.parametrize("linkage", ["single", "complete", "average"])
def test_infinite_distances_merge_last(linkage):
    model = Agglomerative(2, linkage, metric=lambda a, b: abs(a - b) if a * b > 0 else np.inf)
    assert model.fit_predict([1, -1, 2, -3]).tolist() == [0, 1, 0, 1]
    assert model.linkage_matrix_[:, 2].tolist() == [1, 2, np.inf]


def test_a_function_is_called_once_for_each_pair():
    calls = []
    tree(list(range(12)), "average", metric=lambda a, b: calls.append({a, b}) or abs(a - b))
    assert sorted(map(sorted, calls)) == [list(pair) for pair in combinations(range(12), 2)]


@pytest.mark.parametrize("name", TABLES)
def test_comparisons_grow_with_the_square(name):
    X, n = TABLES[name], len(TABLES[name])
    counts = {each: Agglomerative(2, each).fit(X).n_comparisons_ for each in LINKAGES}
    assert counts["single"] == n * (n - 1) // 2
    assert max(counts["complete"], counts["average"], counts["ward"]) <= 3 * n * n
    assert Agglomerative(algorithm="plain").fit(X).n_comparisons_ == (n**3 - n) // 3


def test_the_default_linkage_suits_the_metric():
    table = pd.DataFrame({"size": [1, 2, 9, 12], "kind": list("aabb")})
    expected = hierarchy.linkage(squareform(pairwise(table, metric="gower")), "average")
    assert tree(table, None, metric="gower") == pytest.approx(expected)
    assert np.array_equal(tree(TABLES["wine"], None), tree(TABLES["wine"], "ward"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"linkage": "wards"}, "Did you mean 'ward'"),
        ({"linkage": "ward", "metric": "manhattan"}, "needs coordinates and the Euclidean"),
        ({"linkage": "centroid", "metric": "precomputed"}, "needs coordinates and the Euclidean"),
        ({"algorithm": "quick"}, "Unknown algorithm"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises(InputError, match=message):
        Agglomerative(**options).fit([[0, 1], [1, 0]])


@QUICK
@given(LATTICE)
def test_wards_table_makes_true_merges_among_ties_and_repeats(points):
    X = np.pad(np.array(points, float), [(0, 0), (0, WARD_TABLE_FEATURES)])
    members = [[i] for i in range(len(X))]
    for a, b, height, _ in tree(X, "ward"):
        first, second = members[int(a)], members[int(b)]
        assert height == pytest.approx(by_definition(X[first], X[second], "ward"))
        members.append(first + second)


@pytest.mark.parametrize("name", ["moons", "far off in 40 dimensions"])
def test_ward_with_weights_is_ward_on_stretched_features(name):
    X = TABLES[name]
    weights = np.arange(1.0, X.shape[1] + 1)
    expected = hierarchy.linkage(X * np.sqrt(weights), "ward")
    assert tree(X, "ward", metric_params={"weights": weights}) == pytest.approx(expected)


def test_size_limits(monkeypatch):
    with pytest.raises(InputError, match="at most 3,000 rows"):
        Agglomerative(algorithm="plain").fit(np.arange(3001)[:, None])
    monkeypatch.setattr(memory, "memory_budget", lambda: 100_000)
    with pytest.raises(InputError, match='"single" or "ward"'):
        tree(TABLES["moons"], "average")
    for linkage in ("single", "centroid", "ward"):
        assert len(tree(TABLES["moons"], linkage)) == 299


def test_the_steps_tell_each_merge():
    steps = list(Agglomerative(1, "complete").steps([[0], [2], [7]]))
    assert [step.labels.tolist() for step in steps] == [[0, 1, 2], [0, 0, 1], [0, 0, 0]]
    assert steps[2].sentence == "{x1, x2} and x3 are 7 apart at their farthest: they merge."
