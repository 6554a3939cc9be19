"""Similarities, and conversions to and from dissimilarities."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import cosine_similarity

from course_lib import InputError, contingency_table, similarity, to_dissimilarity, to_similarity

BOUNDED = {"cosine": -1, "tanimoto": -1 / 3, "closeness": 0}


@pytest.mark.parametrize(
    ("measure", "x", "y", "expected"),
    [
        ("inner", [0, 1, 2], [4, 3, 2], 7),
        ("tanimoto", [0, 1, 2], [4, 3, 2], 7 / 27),
        ("closeness", [0, 1, 2], [4, 3, 2], 0.41320),
        ("discrete_tanimoto", [0, 1, 2, 1, 2, 1], [1, 0, 2, 1, 0, 1], 1 / 2),
        ("tanimoto", [0, 1, 2, 1, 2, 1], [1, 0, 2, 1, 0, 1], 1 / 2),
        ("discrete_tanimoto", [1, 2], [1, 1], 1 / 2),
        ("tanimoto", [1, 2], [1, 1], 3 / 4),
        ("tanimoto", [2, 0, 1, 3], [1, 0, 1, 0], 3 / 13),
        ("inner", [1, 0], [5, 5], 5),
        *[(measure, [1, 2], [-1, -2], least) for measure, least in BOUNDED.items()],
        *[(m, [0, 0], [0, 0], 1) for m in ("tanimoto", "closeness", "discrete_tanimoto")],
        *[(m, [0, 0], [0, 2], 0) for m in ("tanimoto", "closeness", "discrete_tanimoto")],
    ],
)
def test_values_by_hand(measure, x, y, expected):
    assert similarity([x], [y], measure).item() == approx(expected, abs=5e-6)


@pytest.mark.parametrize("n_features", [1, 3, 70])
def test_agrees_with_matrix_algebra(n_features):
    X, Y = np.split(np.random.default_rng(0).normal(size=(20, n_features)), [12])
    inner, a, b = X @ Y.T, np.linalg.norm(X, axis=1)[:, None], np.linalg.norm(Y, axis=1)
    assert_allclose(similarity(X, Y, "inner"), inner)
    assert_allclose(similarity(X, Y), cosine_similarity(X, Y))
    assert_allclose(similarity(X, Y, "tanimoto"), inner / (a**2 + b**2 - inner))
    assert_allclose(similarity(X, Y, "closeness"), 1 - cdist(X, Y) / (a + b), atol=1e-14)


def test_both_tanimotos_are_jaccard_on_binary_rows():
    X = np.random.default_rng(0).random((25, 5)) < 0.3
    for measure in "tanimoto", "discrete_tanimoto":
        assert_allclose(similarity(X, measure=measure), 1 - cdist(X, X, "jaccard"))


def test_discrete_tanimoto_follows_from_the_contingency_table():
    for x, y in np.random.default_rng(0).integers(0, 4, (20, 2, 9)):
        present = contingency_table(x, y)[1:, 1:]
        expected = present.trace() / (np.count_nonzero(x) + np.count_nonzero(y) - present.sum())
        assert similarity([x], [y], "discrete_tanimoto").item() == approx(expected)


def test_small_integers_do_not_wrap():
    assert similarity(np.uint8([[10, 200], [40, 240]]), measure="inner")[0, 1] == 48_400


def test_own_function_may_be_negative():
    assert_array_equal(similarity(["a", "bb"], ["c"], lambda x, y: -len(x + y)), [[-2], [-3]])


@settings(derandomize=True, deadline=None, max_examples=50)
@given(arrays(np.float64, (4, 9), elements=st.floats(0.01, 1e6) | st.floats(-1e6, -0.01)))
def test_bounded_symmetric_and_one_with_itself(X):
    for measure, least in BOUNDED.items():
        S = similarity(X, measure=measure)
        assert (S.diagonal() == 1).all() and S.min() >= least - 1e-15 and S.max() == 1
        assert_allclose(S, S.T, atol=1e-15)


@pytest.mark.parametrize(
    ("X", "Y", "measure", "message"),
    [
        ([[1]], None, "tanimotto", "Did you mean 'tanimoto'"),
        ([[0, 0]], None, "cosine", "all zeros"),
        ([[np.nan]], None, "inner", "NaN"),
        ([[1, 2]], [[1]], "closeness", "Y has 1"),
        ([[1, 0.5]], None, "discrete_tanimoto", "X at row 0, column 1 holds 0.5"),
        ([[1]], [[-1]], "discrete_tanimoto", "Y at row 0, column 0 holds -1"),
        ([[1]], None, lambda x, y: x, "one number"),
        ([[1]], None, lambda x, y: np.nan, "returned nan"),
        (np.ones((1_000_000, 1)), None, "inner", "GB"),
    ],
)
def test_bad_input_names_its_cause(X, Y, measure, message):
    with pytest.raises(InputError, match=message):
        similarity(X, Y, measure)


@pytest.mark.parametrize("rule", ["reciprocal", "subtract"])
def test_conversions_undo_each_other_and_keep_labels(rule):
    D = pd.DataFrame([[0.0, 3.0], [3.0, 0.0]], list("ab"), list("ab"))
    S = to_similarity(D, rule, ceiling=4)
    assert S.loc["a"].tolist() == [4, 1]
    pd.testing.assert_frame_equal(to_dissimilarity(S, rule, ceiling=4), D)


def test_conversions_at_their_limits():
    assert to_similarity(np.inf) == 0
    assert_array_equal(to_dissimilarity([0.0, -0.0], "reciprocal"), [np.inf, np.inf])
    assert to_dissimilarity(1 + 1e-15) == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: to_similarity([[0, -1]]), r"d\[0, 1\] is -1"),
        (lambda: to_similarity(np.nan), "d is nan"),
        (lambda: to_similarity([]), "empty"),
        (lambda: to_similarity(["far"]), "table of numbers"),
        (lambda: to_similarity([1, 5], "subtract", ceiling=3), "ceiling is 3"),
        (lambda: to_similarity([np.inf], "subtract"), "no ceiling"),
        (lambda: to_similarity(1, "inverse"), "Unknown rule"),
        (lambda: to_dissimilarity([7]), "higher ceiling"),
        (lambda: to_dissimilarity([-0.5], "reciprocal"), "0 or more"),
    ],
)
def test_bad_conversions_name_their_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()
