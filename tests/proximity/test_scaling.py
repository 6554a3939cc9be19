import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from course_lib import InputError, data, standardize

SPREADS = ["mean_absolute", "std", "range"]


def test_fourteen_ages():
    ages = data.fourteen_ages()
    assert standardize(ages)[[0, -1], 0] == approx([-1.21458, 2.00513], abs=5e-6)
    assert_allclose(standardize(ages), (ages - 25.14286) / 19.87755, atol=1e-6)
    assert_allclose(standardize(ages, "std"), (ages - 25.14286) / 21.10131, atol=1e-6)


def test_agrees_with_scikit_learn():
    wines = data.wine()[0].to_numpy()
    old, new = wines[:100], wines[100:]
    assert_allclose(
        standardize(new, "std", reference=old), StandardScaler().fit(old).transform(new)
    )
    shares = MinMaxScaler().fit_transform(wines)
    assert_allclose(standardize(wines, "range"), shares - shares.mean(axis=0), atol=1e-14)


@pytest.mark.parametrize("spread", SPREADS)
def test_a_constant_column_or_a_single_row_becomes_zeros(spread):
    assert_array_equal(standardize([[0.1], [0.1], [0.1]], spread), np.zeros((3, 1)))
    assert_array_equal(standardize([[3, -4]], spread), [[0, 0]])
    assert_array_equal(standardize([[9]], spread, reference=[[1], [1]]), [[0]])


@pytest.mark.parametrize("spread", SPREADS)
def test_tiny_huge_and_offset_columns_lose_nothing(spread):
    base = np.array([1.0, 2, 3])
    table = np.column_stack([base * 1e-20, base * 1e-200, base * 1e149, base + 1e15, base - 9])
    end = {"mean_absolute": 1.5, "std": np.sqrt(1.5), "range": 0.5}[spread]
    assert_allclose(standardize(table, spread).T, [[-end, 0, end]] * 5, atol=1e-15)


def test_small_integers_do_not_wrap():
    assert_array_equal(standardize(np.int8([[-128], [127]])), [[-1], [1]])


def test_a_data_frame_keeps_its_labels_and_is_not_changed():
    students = data.four_students().astype({"year": "Int64", "mark": float})
    before, scores = students.copy(), standardize(students)
    assert scores.loc["Zhang Fei", "year"] == 2
    pd.testing.assert_frame_equal(students, before)


@pytest.mark.parametrize(
    ("X", "arguments", "message"),
    [
        ([1, 2, 3], {}, r"np\.reshape"),
        ([[1], [np.nan]], {}, "row 1"),
        ([[1]], {"spread": "sd"}, "Did you mean 'std'"),
        ([[1]], {"reference": [[1, 2]]}, "reference has 2"),
        (pd.DataFrame({"a": [1]}), {"reference": pd.DataFrame({"b": [1]})}, "different columns"),
        ([[1e100, 1]], {"reference": [[0, 1], [1e-300, 1]]}, "too far outside"),
    ],
)
def test_bad_input_names_its_cause(X, arguments, message):
    with pytest.raises(InputError, match=message):
        standardize(X, **arguments)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(
    arrays(np.int64, (6, 2), elements=st.integers(-99, 99)),
    st.floats(1e-6, 1e6),
    st.sampled_from(SPREADS),
)
def test_the_unit_and_the_zero_cancel(X, unit, spread):
    scores = standardize(X, spread)
    assert_allclose(standardize((X + 273) * unit, spread), scores, atol=1e-11)
    assert_allclose(standardize(scores, spread), scores, atol=1e-11)


@pytest.mark.parametrize("spread", SPREADS)
def test_rounding_is_not_blown_up_into_a_feature(spread):
    totals_of_shares = [[0.1 + 0.2], [0.3], [0.7 - 0.4]]
    assert len(np.unique(totals_of_shares)) == 3
    assert not standardize(totals_of_shares, spread).any()
    assert standardize([[1e15], [1e15 + 1]], spread).all()
