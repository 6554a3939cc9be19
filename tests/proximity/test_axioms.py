from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from course_lib import InputError, check_axioms, data, pairwise, to_similarity

LINE = [[0], [1], [3]]


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "hamming"])
def test_rounding_and_repeated_rows_never_accuse_a_metric(metric, scale):
    on_a_line = np.outer(np.random.default_rng(0).random(30), [0.1, 0.7]) * scale
    findings = check_axioms(metric, np.vstack([on_a_line, on_a_line[:3], on_a_line[0] * 1e-12]))
    assert findings and not any(findings.values())


@pytest.mark.parametrize(
    ("measure", "X", "arguments", "broken"),
    [
        ("sqeuclidean", LINE, {}, ["triangle"]),
        ("sqeuclidean", np.multiply(LINE, 1e-40), {}, ["triangle"]),
        ("log_range", [[0], [0.4], [1]], {}, ["bound", "triangle"]),
        ("cosine", [[1, 0], [1, 1], [0, 1], [2, 0]], {}, ["identity", "triangle"]),
        ("euclidean", [[0, 0], [0, 1]], {"weights": [1, 0]}, ["identity"]),
        ("jaccard", list(product([0, 1], repeat=4)), {}, []),
        ("tanimoto", list(product([0, 1], repeat=2))[1:], {}, ["triangle"]),
        ("inner", [[1, 0], [5, 5]], {}, ["self", "triangle"]),
        ("cosine", [[1, 1], [2, 2]], {"kind": "similarity"}, ["identity"]),
        (lambda x, y: x - y, [0, 1], {}, ["bound", "symmetry"]),
        (lambda x, y: x + y, [0, 1], {}, ["self"]),
        (lambda x, y: 5 + abs(x - y), [0, 1, 2], {}, []),
        (lambda x, y, power: abs(x - y) ** power, [0, 1, 2], {"power": 0.5}, []),
        (lambda x, y: abs(len(x) - len(y)), ["to", "be", "to"], {}, ["identity"]),
        (lambda x, y: len(x ^ y), [{1}, {1}, {2, 3}], {}, []),
        (lambda x, y: np.nan, [0, 1], {}, ["bound"]),
        ("precomputed", [[0, 0, 0.5], [0, 0, 0], [0.5, 0, 0]], {}, ["identity", "triangle"]),
    ],
)
def test_finds_exactly_the_broken_axioms(measure, X, arguments, broken):
    findings = check_axioms(measure, X, **arguments)
    assert findings.broken == broken
    assert bool(findings) == (not broken)
    assert repr(findings).count("BROKEN") == len(broken)


def test_worked_counter_examples():
    corner = check_axioms("minkowski", [[0, 0], [1, 0], [1, 1]], p=0.5)["triangle"]
    assert corner.objects == (0, 1, 2)
    assert "d(x, z) = 4, but d(x, y) + d(y, z) = 1 + 1 = 2" in corner.sentence
    logs = check_axioms("log_range", [[0], [0.4], [0.8]], ranges=[1])["triangle"].sentence
    assert "= 0.69897, but" in logs and "= 0.443697" in logs


def test_conversions_to_similarity():
    def check(S):
        return check_axioms("precomputed", S, kind="similarity")

    D = pairwise(LINE)
    assert check(to_similarity(D)) and check(to_similarity(pairwise(data.eight_points())))
    assert "= 2, but [s(x, y) + s(y, z)] s(x, z) = 0" in str(check(to_similarity(D, "subtract")))
    with np.errstate(divide="ignore"):
        assert "bound" in check(1 / D).broken


def test_a_mixed_table_with_a_gap_is_not_metric():
    table = pd.DataFrame({"u": [0.0, 0, 0, 1], "v": [0, np.nan, 1, 1]}, list("abcd"))
    assert check_axioms("gower", table)["triangle"].sentence.endswith("x = a, y = b, z = c")


@settings(derandomize=True, deadline=None, max_examples=80)
@given(arrays(np.int64, (4, 4), elements=st.integers(0, 4)), st.booleans())
def test_the_triangle_search_agrees_with_enumeration(M, alike):
    def breach(x, y, z):
        xy, yz, xz = M[x, y], M[y, z], M[x, z]
        return xy * yz - (xy + yz) * xz if alike else xz - xy - yz

    worst = max(breach(*triple) for triple in product(range(4), repeat=3))
    found = check_axioms("precomputed", M, kind="similarity" if alike else None)["triangle"]
    assert (breach(*found.objects) if found else 0) == max(worst, 0)


@pytest.mark.parametrize(
    ("measure", "X", "arguments", "message"),
    [
        ("euclid", LINE, {}, "Did you mean 'euclidean'"),
        ("euclidean", [], {}, "empty"),
        ("euclidean", LINE, {"kind": "distance"}, "Unknown kind"),
        ("euclidean", LINE, {"kind": "similarity"}, "Unknown measure"),
        ("tanimoto", LINE, {"p": 2}, "no setting 'p'"),
        ("precomputed", LINE, {}, "square"),
        ("euclidean", np.ones((501, 1)), {}, "at most 500"),
        (lambda x, y: "far", LINE, {}, "one number"),
    ],
)
def test_bad_input_names_its_cause(measure, X, arguments, message):
    with pytest.raises(InputError, match=message):
        check_axioms(measure, X, **arguments)
