"""Exercises whose answer is a value: a calculation by hand, or a judgement."""

from dataclasses import dataclass
from typing import Any

from course_lib.practice.comparing import close, form, partition, partition_with_noise, plain
from course_lib.practice.exercise import Exercise, Verdict


def _entries(value: Any) -> list[Any]:
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [entry for item in items for entry in _entries(item)]
    return [value]


@dataclass(frozen=True, kw_only=True)
class _Value(Exercise):
    tolerance: float = 0.01

    def mark(self, answer: Any) -> Verdict:
        answer = plain(answer)
        blanks = [entry is ... for entry in _entries(answer)]
        if answer is None or (blanks and all(blanks)):
            return Verdict("untouched", "Put your answer in place of `...` and run the cell.")
        if any(blanks):
            return Verdict("wrong", "Part of the answer is still `...`.")
        expected = plain(self.solution())
        if self._same(answer, expected):
            return Verdict("right", self.explanation)
        for message, mistake in self.mistakes.items():
            if self._same(answer, mistake):
                return Verdict("wrong", message)
        return Verdict("wrong", self._what_differs(answer, expected))

    def _what_differs(self, answer: Any, expected: Any) -> str:
        by_position = self.compare_by in (None, partition, partition_with_noise)
        if by_position and form(answer) != form(expected):
            return f"The answer should be {form(expected)}, and yours is {form(answer)}."
        try:
            given, wanted = self._essence(answer), self._essence(expected)
        except Exception:
            return f"That cannot be read as an answer here. It is {form(answer)}."
        if by_position and isinstance(wanted, list | dict):
            keys = wanted if isinstance(wanted, dict) else range(len(wanted))
            first = next(key for key in keys if not close(given[key], wanted[key], self.tolerance))
            where = f"`{first}`" if isinstance(wanted, dict) else f"entry {first + 1}"
            return f"The first thing to look at again is {where}."
        return "That is not one of the usual slips, so go through it again, or take the hint."


class ByHand(_Value):
    """A calculation on paper. Two decimal places are enough, unless `tolerance` says otherwise.

    `solution` takes no arguments. `alternative` and the `mistakes` are values. See `Exercise`.

    Examples
    --------
    >>> mean = ByHand(
    ...     solution=lambda: (0 + 1) / 2, alternative=0.50, mistakes={"You rounded down.": 0},
    ...     hint="Add, then halve.", explanation="Half of 1 is 0.5.",
    ... )
    >>> mean.mark(0).message
    'You rounded down.'
    """


class Judge(_Value):
    """A result to weigh up. The answer is a choice, and `solution` works out the evidence for it.

    It is written like `ByHand`, with a mistake for each choice that is wrong.
    """
