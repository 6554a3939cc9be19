from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest

from course_lib import (
    InputError,
    all_partitions,
    check_fuzzy_clustering,
    check_hard_clustering,
    data,
)


def test_the_three_groupings_of_the_students_are_among_the_seven_splits():
    students = data.four_students()
    rules = [students["year"] > 1, students["class"] == 2, students["mark"] < 60]
    splits = [rule.astype(int).tolist() for rule in rules]
    assert splits == [[0, 1, 1, 1], [0, 0, 1, 1], [0, 0, 1, 0]]
    for rule, split in zip(rules, splits):
        assert split in [labels.tolist() for labels in all_partitions(4, 2)]
        assert check_hard_clustering(students.groupby(rule).groups, students)


def test_of_all_pairs_of_subsets_only_the_partitions_pass():
    subsets = [set(chosen) for size in range(5) for chosen in combinations(range(4), size)]
    assert sum(bool(check_hard_clustering(pair, 4)) for pair in product(subsets, repeat=2)) == 2 * 7


@pytest.mark.parametrize(
    ("clusters", "condition", "culprit", "sentence"),
    [
        ([[0, 1, 2], []], "non-empty", 1, "C2 is empty"),
        ([[0], [2]], "cover", 1, "1 is in no cluster"),
        ([], "cover", 0, "0 is in no cluster"),
        ([[0, 1], [2, 3]], "cover", 3, "3 is in C2, but is not one of the objects"),
        (np.array([[0, 1], [1, 2]]), "disjoint", 1, "1 is in C1 and again in C2"),
    ],
)
def test_each_hard_condition_breaks_alone(clusters, condition, culprit, sentence):
    findings = check_hard_clustering(clusters, 3)
    assert findings.broken == [condition] and findings[condition] == ((culprit,), sentence)
    assert repr(findings).startswith("Not a hard clustering.")


@pytest.mark.parametrize(
    ("u", "broken"),
    [
        ([[1, 0], [0, 1]], []),
        (np.full((5, 3), 1 / 3, np.float32), []),
        ([[1.25, -0.25], [0, 1]], ["range"]),
        ([[0.5, 0.4], [0, 1]], ["sum"]),
        ([[0.5, 0.5, 0], [0, 1, 0]], ["proper"]),
        ([[1], [1]], ["proper"]),
    ],
)
def test_each_fuzzy_condition_breaks_alone(u, broken):
    assert check_fuzzy_clustering(u).broken == broken


def test_a_data_frame_lends_its_names():
    u = pd.DataFrame([[1, 0], [1, 1]], ["Ann", "Ben"])
    assert check_fuzzy_clustering(u)["sum"] == ((1,), "the memberships of Ben add up to 2")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: check_hard_clustering([0, 0, 1], 3), "Labels become clusters"),
        (lambda: check_hard_clustering(3, 3), "list of lists"),
        (lambda: check_hard_clustering([[0]], 0), "at least 1"),
        (lambda: check_hard_clustering([["a"]], ["a", "a"]), "only once"),
        (lambda: check_hard_clustering([[0]], np.ones((2, 2))), "by row number"),
        (lambda: check_fuzzy_clustering([[np.nan, 1]]), "memberships at row 0"),
        (lambda: check_fuzzy_clustering([]), "empty"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()
