import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.metrics import confusion_matrix

from course_lib import InputError, binary_counts, contingency_table, data


def test_worked_table_gives_hamming_and_manhattan():
    table = contingency_table([0, 1, 2, 1, 2, 1], [1, 0, 2, 1, 0, 1])
    assert table.tolist() == [[0, 1, 0], [1, 2, 0], [1, 0, 1]]
    assert table.sum() - table.trace() == 3
    assert (np.abs(np.subtract(*np.indices((3, 3)))) * table).sum() == 4


def test_agrees_with_scikit_learn():
    x, y = np.random.default_rng(0).integers(0, 5, (2, 200))
    for values in np.arange(5), np.array(list("edcba")), np.arange(5) - 2:
        a, b = values[x], values[y]
        assert_array_equal(contingency_table(a, b), confusion_matrix(a, b))


def test_an_unused_code_keeps_its_row():
    assert contingency_table([1, 2], [1.0, 1.0]).tolist() == [[0, 0, 0], [0, 1, 0], [0, 1, 0]]


def test_small_integers_do_not_wrap():
    assert contingency_table(np.uint8([255] * 300), np.uint8([254] * 300))[255, 254] == 300


@pytest.mark.parametrize("dtype", [int, float, bool, "boolean"])
def test_three_patients(dtype):
    zhang, wang, li = (row for _, row in data.three_patients().astype(dtype).iterrows())
    assert binary_counts(zhang, wang) == (2, 0, 1, 3)
    assert binary_counts(zhang, li) == (1, 1, 1, 3)
    assert binary_counts(wang, li) == (1, 2, 1, 2)


@pytest.mark.parametrize(
    ("x", "y", "levels", "message"),
    [
        ([], [], None, "one or more"),
        ([[0, 1]], [[0, 1]], None, "flat list"),
        ([0, [1]], [0, 1], None, "flat list"),
        ([0, 1], [0], None, "2 values and y has 1"),
        ([0, np.nan], [0, 1], None, r"x\[1\] is missing"),
        (["a"], [pd.NA], None, r"y\[0\] is missing"),
        (["a"], [1], None, "Pass levels"),
        ([1e300], [1], None, "over 2,000 levels"),
        ([2], [1], [0, 1], r"x\[0\] is 2"),
        ([1], [1], [1, 1], "twice"),
        (pd.Series({"a": 1, "b": 0}), pd.Series({"b": 0, "a": 1}), None, "different order"),
    ],
)
def test_bad_input_names_its_cause(x, y, levels, message):
    with pytest.raises(InputError, match=message):
        contingency_table(x, y, levels)


def test_binary_counts_refuses_counts():
    with pytest.raises(InputError, match=r"x\[0\] is 2, which is not among \[1, 0\]"):
        binary_counts([2, 0], [1, 0])
