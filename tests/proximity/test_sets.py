"""Representatives, and the measures from a point or a set to a set."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from pytest import approx
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA

from course_lib import (
    Hyperplane,
    Hypersphere,
    InputError,
    data,
    fit_hyperplane,
    fit_hypersphere,
    mean_centre,
    mean_vector,
    median_centre,
    pairwise,
    point_to_set,
    set_to_set,
)

A, B = data.eight_points()[[0, 3, 4, 6, 7]], data.eight_points()[[1, 2, 5]]
VALUES = np.reshape([0, 1, 2, 6, 8, 11, 42], (-1, 1))


def length_gap(x, y):
    return abs(len(x) - len(y))


@pytest.mark.parametrize("offset", [0, 1.8e9])
def test_worked_values(offset):
    rules = ["min", "max", "average", "mean", "ward"]
    found = [set_to_set(A + offset, B + offset, rule) for rule in rules]
    assert found == approx([2, 5, 3.59231, 3.35725, 4.59710], abs=5e-6)
    assert found[-1] ** 2 == approx(317 / 15)
    found = [point_to_set(A[3] + offset, B + offset, rule) for rule in rules[:4]]
    assert found == approx([2, 3.16228, 2.46612, 7 / 3], abs=5e-6)


def test_three_representatives_differ():
    assert [f(VALUES)[0] for f in (mean_vector, mean_centre, median_centre)] == [10, 6, 2]
    rules = ["mean", "mean_centre", "median_centre"]
    assert [point_to_set([0], VALUES, rule) for rule in rules] == [10, 6, 2]
    assert [set_to_set(VALUES, [[0]], rule) for rule in rules] == [10, 6, 2]


def test_small_integers_do_not_wrap():
    assert mean_vector(np.uint8([[250], [10]])) == 130


def test_a_member_comes_back_as_it_was_given_and_unshared():
    assert mean_centre(data.three_patients(), "jaccard").name == "Zhang Ming"
    assert mean_centre(pd.Series(["a", "abcdef", "abc"], [7, 8, 9]), length_gap) == "abc"
    assert median_centre(pairwise(VALUES), "precomputed") == 2
    assert not np.shares_memory(mean_centre(A), A)


def test_a_tie_goes_to_the_first_member_whatever_the_rounding():
    angles = 2 * np.pi * np.arange(11) / 11
    polygon = np.column_stack([np.cos(angles), np.sin(angles)])
    assert mean_centre(polygon).tolist() == median_centre(polygon).tolist() == [1, 0]


def test_one_point_gives_a_number_and_a_table_gives_one_for_each():
    patients = data.three_patients()
    assert point_to_set(patients.iloc[0], patients[1:], metric="jaccard") == approx(0.5)
    assert point_to_set("to", ["a", "four"], "max", length_gap) == 2
    assert point_to_set(["to", "three"], ["a", "four"], "max", length_gap).tolist() == [2, 4]
    assert point_to_set(A, B).shape == (5,)
    assert point_to_set(3, VALUES, "mean") == 7


def test_large_sets_agree_with_scipy_and_need_no_full_matrix():
    X, Y = np.split(np.random.default_rng(0).normal(size=(5000, 3)), [3000])
    D = cdist(X, Y, "cityblock")
    for rule, summary in [("min", np.min), ("max", np.max), ("average", np.mean)]:
        assert_allclose(point_to_set(X, Y, rule, "manhattan"), summary(D, axis=1))
        assert set_to_set(X, Y, rule, "manhattan") == approx(summary(D))
    pairwise(X[:2])  # so that compiling is not counted
    tracemalloc.start()
    centre = mean_centre(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(X) ** 2 / 4
    assert_allclose(centre, X[cdist(X, X).sum(axis=1).argmin()])


@settings(derandomize=True, deadline=None, max_examples=50)
@given(arrays(np.int64, (7, 2), elements=st.integers(-20, 20)), st.integers(1, 6))
def test_the_rules_are_ordered_and_ward_is_the_rise_in_squared_error(X, cut):
    def sse(rows):
        return rows.var(axis=0).sum() * len(rows)

    first, second = X[:cut], X[cut:]
    d = {
        rule: set_to_set(first, second, rule) for rule in ["min", "max", "average", "mean", "ward"]
    }
    assert max(d["min"], d["mean"]) <= d["average"] + 1e-9 <= d["max"] + 2e-9
    assert d["ward"] ** 2 == approx(sse(X) - sse(first) - sse(second), abs=1e-9)


@pytest.mark.parametrize("n_features", [2, 3, 8])
def test_the_hyperplane_is_across_the_last_principal_component(n_features):
    X = np.random.default_rng(0).normal(size=(50, n_features)) * np.arange(1, n_features + 1) + 9
    assert_allclose(fit_hyperplane(X).distance(X), np.abs(PCA().fit_transform(X)[:, -1]))


def test_surfaces_through_as_few_points_as_fix_them():
    assert point_to_set([7, 5], [[2, 0], [2, 1]], "hyperplane") == approx(5)
    assert point_to_set([5], [[2]], "hyperplane") == 3
    assert point_to_set([1, 2], [[4, 2], [1, 5], [-2, 2]], "hypersphere") == approx(3)


@pytest.mark.parametrize(("offset", "radius"), [(0, 2), (1.8e9, 2), (0, 1e-20), (0, 1e100)])
@pytest.mark.parametrize("n_features", [2, 5])
def test_points_on_a_shell_give_it_back(n_features, offset, radius):
    directions = np.abs(np.random.default_rng(0).normal(size=(40, n_features)))
    sphere = fit_hypersphere(
        offset + radius * directions / np.linalg.norm(directions, axis=1)[:, None]
    )
    assert sphere.radius / radius == approx(1, abs=1e-5)
    assert_allclose((sphere.centre - offset) / radius, 0, atol=1e-5)


def test_the_hypersphere_of_a_noisy_arc_has_the_least_squared_distances():
    generator = np.random.default_rng(0)
    angles = generator.uniform(0, 1.5, 60)
    X = np.column_stack([np.cos(angles), np.sin(angles)]) + generator.normal(0, 0.05, (60, 2))
    best = minimize(lambda c: ((np.hypot(*(X - c[:2]).T) - c[2]) ** 2).sum(), [0, 0, 1])
    assert (fit_hypersphere(X).distance(X) ** 2).sum() == approx(best.fun)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: point_to_set([0, 0], []), "empty"),
        (lambda: point_to_set([0], B), "1 columns"),
        (lambda: point_to_set([0, np.nan], B), "NaN"),
        (lambda: point_to_set(A, B, "ward"), "Unknown rule"),
        (lambda: point_to_set("a", ["b"], "mean", length_gap), "no mean"),
        (lambda: point_to_set([1, 0], [[0, 1]], "mean", "jaccard"), "no mean"),
        (lambda: point_to_set(A, B, "hyperplane", "manhattan"), "plain Euclidean"),
        (lambda: set_to_set(A, B, "ward", weights=[1, 2]), "plain Euclidean"),
        (lambda: set_to_set([1, 2], [3]), r"np\.reshape"),
        (lambda: mean_centre(pairwise(A)), "precomputed"),
        (lambda: fit_hyperplane([[1, 1], [1, 1]]), "do not fix one hyperplane"),
        (lambda: fit_hyperplane([[1, 2, 3]]), "do not fix one hyperplane"),
        (lambda: fit_hypersphere(np.outer([0.1, 0.2, 0.7], [1, 3]) + 1e6), "do not fix one"),
        (lambda: Hyperplane([0, 0], 1).distance(A), "all zeros"),
        (lambda: Hyperplane([1], 1).distance(A), "normal has 1"),
        (lambda: Hypersphere([0, 0], -1).distance(A), "at least 0"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()
