"""`pairwise` against SciPy and values worked by hand."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from scipy.spatial.distance import cdist

from course_lib import InputError, data, pairwise, use_threads

NUMERIC = ["euclidean", "sqeuclidean", "manhattan", "chebyshev", "cosine", "log_range", "relative"]
SCIPY_NAMES = {"manhattan": "cityblock", "matching": "hamming"}


def between(x, y, metric="euclidean", **params):
    return pairwise([x], [y], metric, **params).item()


@pytest.mark.parametrize("n_features", [1, 2, 7, 67])
@pytest.mark.parametrize(
    ("metric", "params", "weighted"),
    [
        *[
            (metric, {}, weighted)
            for metric in ["euclidean", "sqeuclidean", "manhattan", "cosine", "matching", "jaccard"]
            for weighted in (False, True)
        ],
        ("chebyshev", {}, False),
        *[("minkowski", {"p": p}, w) for p in (0.5, 1, 1.5, 2, 3, np.inf) for w in (False, True)],
    ],
)
def test_agrees_with_scipy(metric, params, weighted, n_features):
    generator = np.random.default_rng(n_features)
    rows = generator.normal(size=(30, n_features))
    if metric in ("matching", "jaccard"):
        rows = (rows > 0.3) * 1.0
    X, Y, weights = rows[:19], rows[19:], generator.uniform(0.1, 3, n_features)
    ours, theirs = ({"weights": weights}, {"w": weights}) if weighted else ({}, {})
    for other in (Y, None):
        name = SCIPY_NAMES.get(metric, metric)
        expected = cdist(X, X if other is None else other, name, **params, **theirs)
        assert_allclose(pairwise(X, other, metric, **params, **ours), expected, 1e-12, 1e-14)


@pytest.mark.parametrize(
    ("metric", "params", "expected"),
    [
        ("manhattan", {}, 6),
        ("euclidean", {}, 4.47214),
        ("chebyshev", {}, 4),
        ("log_range", {"ranges": [10, 11.5, 12]}, 0.09221),
        ("relative", {}, 0.64550),
        ("hamming", {}, 2),
        ("hamming", {"weights": [1, 10, 100]}, 11),
        ("matching", {}, 2 / 3),
    ],
)
def test_worked_pair(metric, params, expected):
    assert between([0, 1, 2], [4, 3, 2], metric, **params) == approx(expected, abs=5e-6)


def test_three_patients():
    pairs = np.triu_indices(3, 1)
    assert pairwise(data.three_patients(), metric="jaccard")[pairs] == approx([1 / 3, 2 / 3, 3 / 4])
    assert pairwise(data.three_patients(), metric="matching")[pairs] == approx([1 / 6, 1 / 3, 0.5])


def test_the_unit_of_height_picks_the_neighbour():
    people = np.array([[1.6, 60], [1.6, 62], [1.9, 60]])
    assert pairwise(people)[0] == approx([0, 2, 0.3])
    assert pairwise(people * [100, 1])[0] == approx([0, 2, 30])


def test_the_weighted_maximum_is_not_the_limit_of_minkowski():
    assert between([0, 0], [1, 2], "chebyshev", weights=[4, 1]) == 4
    assert between([0, 0], [1, 2], "minkowski", p=np.inf, weights=[4, 1]) == 2


def test_renumbering_categories_changes_manhattan_and_not_hamming():
    x, y = np.array([0, 1, 2, 1, 2, 1]), np.array([1, 0, 2, 1, 0, 1])
    assert (between(x, y, "hamming"), between(x, y, "manhattan")) == (3, 4)
    new = np.array([0, 2, 1])
    assert (between(new[x], new[y], "hamming"), between(new[x], new[y], "manhattan")) == (3, 5)


def test_large_offsets_do_not_cancel():
    assert pairwise(np.float32([[30000], [30002]]))[0, 1] == 2
    assert_array_equal(pairwise(1.8e9 + np.array([[0], [10], [40]]))[0], [0, 10, 40])


def test_small_integers_do_not_wrap():
    pixels = np.uint8([[10, 200], [40, 240]])
    assert pairwise(pixels)[0, 1] == 50
    assert pairwise(pixels, metric="cosine")[0, 1] == approx(0.00662707, abs=5e-9)
    for metric in NUMERIC:
        assert_array_equal(pairwise(pixels, metric=metric), pairwise(pixels * 1.0, metric=metric))


@pytest.mark.parametrize("metric", NUMERIC)
@pytest.mark.parametrize("n_features", [2, 5, 37, 130])
def test_symmetric_and_exactly_zero_from_itself(metric, n_features):
    X = np.random.default_rng(0).uniform(0.1, 9, (40, n_features))
    for D in pairwise(X, metric=metric), pairwise(X, X.copy(), metric):
        assert not D.diagonal().any() and D.min() == 0
        assert_array_equal(D, D.T)


def test_zero_over_zero():
    assert between([0, 0], [0, 0], "jaccard") == 0
    assert between([0, 1], [0, 3], "relative") == approx(np.sqrt(0.25 / 2))
    assert pairwise([[5, 0], [5, 1], [5, 2]], metric="log_range")[0, 1] == approx(-np.log10(0.75))


def test_log_range_is_infinite_at_opposite_corners():
    assert pairwise([[0, 0], [1, 3]], metric="log_range")[0, 1] == np.inf


@pytest.mark.parametrize("scale", [1e-140, 1, 1e140])
@pytest.mark.parametrize("p", [400, 1e300, np.inf])
def test_a_huge_exponent_gives_the_maximum(p, scale):
    assert between([0, 0], [3 * scale, 4 * scale], "minkowski", p=p) / scale == approx(4)


@pytest.mark.parametrize("weight", [1e-200, 1e200])
def test_cosine_ignores_the_scale_of_its_weights(weight):
    assert between([1, 2], [2, 1], "cosine", weights=[weight, weight]) == approx(0.2)


def test_named_weights_follow_their_columns():
    table = pd.DataFrame({"a": [1, 2], "b": [0, 5]})
    assert pairwise(table, weights=pd.Series({"b": 0, "a": 1}))[0, 1] == 1


def test_a_tiny_exponent_gives_its_limit():
    D = pairwise([[0, 0], [3, 0], [3, 4]], metric="minkowski", p=1e-300)
    assert_array_equal(D[0], [0, 3, np.inf])


def test_categories_may_be_words_or_long_integers():
    table = pd.DataFrame({"colour": ["red", "red", "blue"], "size": pd.Categorical(list("SML"))})
    assert_array_equal(pairwise(table, metric="hamming")[0], [0, 1, 2])
    assert_array_equal(pairwise(table, [["green", "M"]], "matching")[:, 0], [1, 0.5, 1])
    assert pairwise(np.array([[2**60], [2**60 + 1]]), metric="hamming")[0, 1] == 1


def test_own_function_gets_the_objects_and_the_settings():
    def gap(a, b, times):
        return times * len(a ^ b)

    assert_array_equal(pairwise([{1}, {1, 2}], [{3}], gap, times=10), [[20], [30]])


def test_own_function_cannot_change_the_data():
    X = np.ones((2, 2))
    with pytest.raises(ValueError, match="read-only"):
        pairwise(X, metric=lambda x, y: np.subtract(x, y, out=x).sum())
    assert X.all()


def test_layout_and_threads_change_nothing():
    X = np.random.default_rng(0).normal(size=(700, 9))
    with use_threads(1):
        expected = pairwise(X)
    with use_threads(2):
        for same in X, np.asfortranarray(X), pd.DataFrame(X), X.tolist(), X.astype(">f8"):
            assert_array_equal(pairwise(same), expected)


@pytest.mark.parametrize(
    ("X", "arguments", "message"),
    [
        ([], {}, "empty"),
        ([1, 3, 5], {}, r"np\.reshape"),
        ([[1, 2], [3]], {}, "ragged"),
        ([[1, 2], [3, np.nan]], {}, "row 1, column 1 holds NaN"),
        ([[1, np.inf]], {}, "infinity"),
        ([[1e200]], {}, "too large"),
        (pd.DataFrame({"age": [1, "old"]}), {}, "column 'age' holds 'old'"),
        (pd.DataFrame({"age": pd.array([1, None], "Int64")}), {}, "column 'age' holds NaN"),
        ([[1, 2]], {"Y": [[1]]}, "2 columns and Y has 1"),
        (pd.DataFrame({"a": [1]}), {"Y": pd.DataFrame({"b": [1]})}, "different columns"),
        ([[1]], {"metric": "euclidian"}, "Did you mean 'euclidean'"),
        ([[1]], {"p": 3}, "no setting 'p'"),
        ([[1]], {"metric": "minkowski", "p": 0}, "greater than 0"),
        ([[1, 2]], {"weights": [1]}, "each of the 2 columns"),
        ([[1, 2]], {"weights": [1, -1]}, r"weights\[1\]"),
        ([[1, 2]], {"weights": [0, 0]}, "Every weight is 0"),
        ([[2, 0, 1, 3], [1, 0, 1, 0]], {"metric": "jaccard"}, "Tanimoto"),
        ([[1, 2], [0, 0]], {"metric": "cosine"}, "Row 1 is all zeros"),
        ([[1, 0], [0, 1]], {"metric": "cosine", "weights": [1, 0]}, "Row 1"),
        ([[1, -1]], {"metric": "relative"}, "0 or more"),
        ([[0], [5]], {"metric": "log_range", "ranges": [2]}, "spans 5"),
        ([["a"], [None]], {"metric": "hamming"}, "row 1, column 0 holds NaN"),
        ([[1], [2]], {"metric": lambda x, y: -1}, "0 or greater"),
        ([[1], [2]], {"metric": lambda x, y: None}, "returned None"),
        ([[1], [2]], {"metric": lambda x, y: np.nan}, "returned nan"),
        (np.ones((1_000_000, 1)), {}, "clara"),
    ],
)
def test_bad_input_names_its_cause(X, arguments, message):
    with pytest.raises(InputError, match=message):
        pairwise(X, **arguments)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(arrays(np.int64, (5, 3), elements=st.integers(-50, 50)), st.floats(1, 30))
def test_minkowski_is_a_metric_that_ignores_shifts(X, p):
    D = pairwise(X, metric="minkowski", p=p)
    assert (D[:, None, :] <= D[:, :, None] + D[None, :, :] + 1e-9).all()
    assert_array_equal(D, pairwise(X + 10**12, metric="minkowski", p=p))
    assert (pairwise(X, metric="chebyshev") <= D + 1e-9).all()
    assert (pairwise(X, metric="manhattan") >= D - 1e-9).all()
