"""The edit distance against its recursive definition."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_lib import InputError, edit_distance

words = st.text("ab聚😀", max_size=7)


@cache
def by_definition(a, b):
    if not a or not b:
        return len(a + b)
    replace = by_definition(a[1:], b[1:]) + (a[0] != b[0])
    return min(replace, by_definition(a[1:], b) + 1, by_definition(a, b[1:]) + 1)


@settings(derandomize=True, deadline=None)
@given(words, words)
def test_it_is_the_fewest_edits(a, b):
    assert edit_distance(a, b) == by_definition(a, b)


def test_an_accent_is_one_letter_however_it_was_typed():
    assert edit_distance("caf\u00e9", "cafe\u0301") == 0


def test_gaps_and_whole_books_are_refused():
    with pytest.raises(InputError, match="two strings, not nan"):
        edit_distance("word", float("nan"))
    with pytest.raises(InputError, match="too long"):
        edit_distance("a" * 10**5, "b" * 10**5)
