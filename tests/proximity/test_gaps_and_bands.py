"""Filling gaps, cutting numbers into bands, and comparing memberships."""

import numpy as np
import pandas as pd
import pytest

from course_lib import (
    InputError,
    data,
    discretize,
    fill_gaps,
    fuzzy_bands,
    fuzzy_similarity,
    pairwise,
)

TABLE = pd.DataFrame(
    {
        "float": [1.0, np.nan, 2.0, 6.0],
        "nullable": pd.array([1, 2, None, 2], "Int64"),
        "word": ["a", "b", "b", None],
        "flag": pd.array([True, None, True, False], "boolean"),
        "level": pd.Categorical(["S", "L", None, "L"], ["S", "M", "L"], ordered=True),
        "day": pd.to_datetime(["2020-01-01", None, "2020-01-02", "2020-01-06"]),
        "whole": [1, 2, 3, 4],
    },
    index=list("wxxz"),
)


def test_means_and_modes():
    filled = fill_gaps(TABLE)
    gaps = [filled.iat[row, column] for column, row in np.argwhere(TABLE.isna().to_numpy().T)]
    assert gaps == [3, pytest.approx(5 / 3), "b", True, "L", pd.Timestamp("2020-01-03")]


@pytest.mark.parametrize("strategy", ["mean", "draw", "neighbours"])
def test_known_values_and_the_callers_table_stay(strategy):
    before, filled = TABLE.copy(), fill_gaps(TABLE, strategy, random_state=0)
    known = TABLE.notna().to_numpy()
    assert filled.notna().all(axis=None)
    assert filled.to_numpy()[known].tolist() == TABLE.to_numpy()[known].tolist()
    kept = ["word", "flag", "level", "whole"]
    assert filled[kept].dtypes.equals(TABLE[kept].dtypes)
    pd.testing.assert_frame_equal(TABLE, before)


def test_dropping_and_drawing():
    assert fill_gaps(TABLE, "drop").index.tolist() == ["w"]
    column = pd.DataFrame({"x": [0, 0, 0, 10] + [None] * 2000})
    drawn = fill_gaps(column, "draw", random_state=0)["x"]
    assert set(drawn) == {0, 10}
    assert drawn.mean() == pytest.approx(2.5, abs=0.3)


@pytest.mark.parametrize(
    "other", [[0, 1, 2, 50, 51, 52], list("aaabbb"), 1.8e9 + np.repeat([0, 1], 3)]
)
def test_neighbours_keep_a_row_in_its_group(other):
    table = pd.DataFrame({"x": [1, 3, None, 100, 102, None], "other": other})
    assert fill_gaps(table, "neighbours", n_neighbours=2)["x"][[2, 5]].tolist() == pytest.approx(
        [2, 101]
    )


@pytest.mark.parametrize("unit", [1, 1e-20, 1e20])
def test_bands_of_equal_width_and_frequency(unit):
    table = pd.DataFrame({"x": unit * np.array([0, 1, 2, 3, 4, 12, np.nan]), "word": "a"})
    assert discretize(table, 2)["x"].cat.codes.tolist() == [0, 0, 0, 0, 0, 1, -1]
    assert discretize(table, 2, "frequency")["x"].cat.codes.tolist() == [0, 0, 0, 1, 1, 1, -1]
    assert discretize(table)["word"].equals(table["word"])


def test_bands_of_constant_repeated_and_offset_columns():
    assert discretize([[7], [7]])[0].tolist() == ["7", "7"]
    assert discretize([[0]] * 9 + [[1]], 4, "frequency")[0].notna().all()
    assert discretize(1.8e9 + np.array([[0], [10], [40]]), 2)[0][0] == "1800000000 to 1800000020"


@pytest.mark.parametrize("first", [0, -3, 10_001])
def test_a_decimal_on_a_border_belongs_to_the_higher_band(first):
    tenths = np.arange(first, first + 11) / 10
    banded = discretize(tenths[:, None], 10)[0]
    assert banded.cat.codes.tolist() == [*range(10), 9]
    assert [float(name.split(" to ")[0]) for name in banded.cat.categories] == tenths[:-1].tolist()


def test_a_band_name_keeps_the_digits_that_decide_the_band():
    assert discretize([[10001], [20009], [30017]], 2)[0][1] == "20009 to 30017"


def test_fuzzy_bands_share_out_each_value():
    memberships = fuzzy_bands(data.fourteen_ages(), [10, 40, 60])
    np.testing.assert_allclose(memberships.sum(axis=1), 1)
    np.testing.assert_allclose(memberships.iloc[[0, 8, 13]], [[1, 0, 0], [0.1, 0.9, 0], [0, 0, 1]])


def test_fuzzy_similarities_extend_the_binary_ones():
    patients = np.vstack([data.three_patients(), np.zeros(6)])
    for measure, metric in [("overlap", "jaccard"), ("equivalence", "matching")]:
        expected = 1 - pairwise(patients, metric=metric)
        np.testing.assert_allclose(fuzzy_similarity(patients, measure=measure), expected)
    assert fuzzy_similarity([[0.5]], measure="equivalence") == 0.5
    assert fuzzy_similarity([[0.2, 0.8]], [[0.6, 0.4]]) == pytest.approx(0.6 / 1.4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fill_gaps([[1, None], [2, None]]), "Column 1 has no value"),
        (lambda: fill_gaps([[1, None], [None, 2]], "drop"), "Every row"),
        (lambda: fill_gaps(TABLE, "neighbors"), "Did you mean 'neighbours'"),
        (lambda: fill_gaps(np.tile([[1.0], [np.nan]], (20_000, 1)), "neighbours"), "limit"),
        (lambda: discretize(TABLE, 1), "n_bins"),
        (lambda: fuzzy_bands([1, 2], [5, 3]), "rising order"),
        (lambda: fuzzy_bands([1, 2], 5), "two or more"),
        (lambda: fuzzy_bands([1, np.nan], [3, 5]), "row 1"),
        (lambda: fuzzy_similarity([[0, 2]]), "row 0, column 1"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
