from itertools import product
from math import comb, factorial

import pytest

from course_lib import InputError, all_partitions, count_partitions


def test_known_counts():
    known = {(4, 2): 7, (8, 2): 127, (8, 3): 966, (14, 3): 788_970, (20, 4): 45_232_115_901}
    assert {size: count_partitions(*size) for size in known} == known
    assert [count_partitions(n) for n in range(1, 8)] == [1, 2, 5, 15, 52, 203, 877]
    assert count_partitions(3, 4) == 0


def test_large_counts_are_exact():
    closed_form = sum((-1) ** (5 - i) * comb(5, i) * i**100 for i in range(6)) // factorial(5)
    assert count_partitions(100, 5) == closed_form == pytest.approx(6.574e67, rel=1e-4)


@pytest.mark.parametrize("n", range(1, 6))
def test_every_partition_is_listed_once(n):
    def renumbered(labels):
        return tuple(list(dict.fromkeys(labels)).index(label) for label in labels)

    every = sorted({renumbered(labels) for labels in product(range(n), repeat=n)})
    assert [tuple(labels) for labels in all_partitions(n)] == every
    for k in range(1, n + 2):
        expected = [labels for labels in every if max(labels) == k - 1]
        assert [tuple(labels) for labels in all_partitions(n, k)] == expected


@pytest.mark.parametrize("function", [count_partitions, all_partitions])
@pytest.mark.parametrize(
    ("n", "k", "message"),
    [(0, 1, "n must"), (2.5, 1, "n must"), (3, 0, "k must"), (10**9, 2, "limit of 1,000")],
)
def test_bad_input_is_refused_at_the_call(function, n, k, message):
    with pytest.raises(InputError, match=message):
        function(n, k)


def test_too_many_to_list():
    with pytest.raises(InputError, match="too many to list"):
        all_partitions(20, 4)
