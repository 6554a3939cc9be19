"""Exercises whose answer is a function: one to write, or one to mend."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from course_lib.practice.comparing import form, plain
from course_lib.practice.exercise import Exercise, Verdict
from course_lib.practice.running import Endless, Outcome, call

Arguments = tuple[Any, ...]
_DRAWS_OF_EACH_SIZE = 20
_PLACEHOLDERS = {"...", "pass", "return ...", "raise NotImplementedError"}


@dataclass(frozen=True, kw_only=True)
class WriteFunction(Exercise):
    """A short function to write. `alternative` and the `mistakes` are functions. See `Exercise`.

    A mistake is named when the student's function does what it does on every input, and suggested
    when it accounts for most of the wrong answers.

    Attributes
    ----------
    inputs : function
        Takes a NumPy generator and a size, and returns a tuple of arguments, or None to discard
        the draw. Small whole numbers make a failure easy to trace by hand.
    sizes : sequence of int
    examples : sequence of tuples
        Further arguments that chance would miss.

    Examples
    --------
    >>> mean = WriteFunction(
    ...     solution=lambda values: sum(values) / len(values), alternative=np.mean, mistakes={},
    ...     inputs=lambda rng, n: (rng.integers(0, 3, n).tolist(),), hint="", explanation="",
    ... )
    >>> print(mean.mark(lambda values: sum(values) // len(values)).details)
    values = [1, 0]
    <BLANKLINE>
    yours: 0
    right: 0.5
    """

    inputs: Callable[[np.random.Generator, int], Arguments | None]
    sizes: Sequence[int] = range(1, 8)
    examples: Sequence[Arguments] = ()

    @cached_property
    def cases(self) -> list[tuple[Arguments, Outcome]]:
        """Every input that is tried, smallest first, with what the solution does on it."""
        rng = np.random.default_rng(0)
        drawn = [self.inputs(rng, n) for n in self.sizes for _ in range(_DRAWS_OF_EACH_SIZE)]
        distinct = {
            repr(plain(each)): each for each in [*self.examples, *drawn] if each is not None
        }
        ordered = sorted(distinct.values(), key=lambda each: _bulk(plain(each)))
        return [(arguments, call(self.solution, arguments)) for arguments in ordered]

    def mark(self, answer: Any) -> Verdict:
        if answer is ... or (body := _body(answer)) is not None and set(body) <= _PLACEHOLDERS:
            return Verdict("untouched", "Write your code in place of `...` and run the cell.")
        if not callable(answer):
            return Verdict("wrong", "Give `check` the function itself, with no brackets after it.")
        changed_input = False
        for arguments, expected in self.cases:
            given = call(answer, arguments)
            if not self._alike(given, expected, arguments):
                reason = self._name_mistake(answer) or _describe(given, expected)
                details = self._report(arguments, given, expected)
                return Verdict("wrong", f"{reason} The smallest input that fails:", details)
            changed_input |= given.changed_input and not expected.changed_input
        caution = " But it changes the data that it is given: work on a copy." * changed_input
        return Verdict(
            "right", f"It passes on {len(self.cases)} inputs.{caution} {self.explanation}"
        )

    def _alike(self, given: Outcome, expected: Outcome, arguments: Arguments) -> bool:
        if given.error or expected.error:
            return type(given.error) is type(expected.error)
        return self._same(given.raw, expected.raw, *arguments)

    def _name_mistake(self, answer: Callable[..., Any]) -> str | None:
        """The mistake that does just what the answer does, or explains most of its failures."""
        failed, matched = [], {message: list[bool]() for message in self.mistakes}
        for arguments, expected in self.cases:
            given = call(answer, arguments)
            failed.append(not self._alike(given, expected, arguments))
            for message, matches in matched.items():
                matches.append(
                    self._alike(given, call(self.mistakes[message], arguments), arguments)
                )
            if failed[-1] and sum(failed) == 1:  # it must explain the failure that will be shown
                matched = {message: matches for message, matches in matched.items() if matches[-1]}
            if not matched or isinstance(given.error, Endless):  # the next would be as slow
                break
        for message, matches in matched.items():
            if all(matches):
                return message
        for message, matches in matched.items():
            explained = np.compress(failed, matches)
            if len(explained) and explained.mean() >= 0.75:
                return f"This may be one reason: {message}"
        return None

    def _report(self, arguments: Arguments, given: Outcome, expected: Outcome) -> str:
        names = inspect.signature(self.solution).parameters
        lines = [f"{name} = {_written(value)}" for name, value in zip(names, arguments)]
        lines += ["", f"yours: {_result(given)}", f"right: {_result(expected)}"]
        if given.error_line:
            lines += ["", f"It stopped at: {given.error_line}"]
        if given.printed:
            lines += ["", "It printed:", *_cut(given.printed).splitlines()[:12]]
        return "\n".join(lines)


@dataclass(frozen=True, kw_only=True)
class FindTheBug(WriteFunction):
    """A function to mend. The `mistakes` are repairs that fall short. See `WriteFunction`.

    Attributes
    ----------
    buggy : function
        The code as the notebook gives it, by which an untouched exercise is known.
    """

    buggy: Callable[..., Any]

    def mark(self, answer: Any) -> Verdict:
        if _body(answer) == _body(self.buggy):
            return Verdict("untouched", "Mend the code above and run the cell.")
        return super().mark(answer)


def _body(function: Any) -> list[str] | None:
    """A function's statements, less its docstring, comments and layout, if it has a source."""
    try:
        definition = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    except (OSError, TypeError, SyntaxError):
        return None
    if not isinstance(definition, ast.FunctionDef) or function.__name__ == "<lambda>":
        return None
    return [ast.unparse(line) for line in definition.body[bool(ast.get_docstring(definition)) :]]


def _bulk(value: Any) -> tuple[float, float]:
    """How many entries a `plain` value has, and then how large they are."""
    if isinstance(value, list | dict):
        parts = [_bulk(part) for part in (value.values() if isinstance(value, dict) else value)]
        return sum(count for count, _ in parts), sum(size for _, size in parts)
    if isinstance(value, str):
        return len(value), 0
    return 1, abs(float(value)) if isinstance(value, Real) and np.isfinite(float(value)) else 0


def _describe(given: Outcome, expected: Outcome) -> str:
    if isinstance(given.error, Endless):
        return "Your function was still running, and was stopped. Does every loop end?"
    if given.error:
        return "Your function raised an error."
    if given.value is None:
        return "Your function returned nothing. Is a `return` missing?"
    if not expected.error and isinstance(given.value, list) != isinstance(expected.value, list):
        return f"Your function returned {form(given.value)}, not {form(expected.value)}."
    return "Your function gives a different answer."


def _result(outcome: Outcome) -> str:
    if isinstance(outcome.error, Endless):
        return "no answer"
    if outcome.error:
        return _cut(f"{type(outcome.error).__name__}: {outcome.error}")
    return _cut(repr(_rounded(outcome.value)))


def _written(value: Any) -> str:
    """An argument as a student would type it, to try the failing input in a cell."""
    if isinstance(value, pd.DataFrame):
        return f"pd.DataFrame({value.to_dict('list')})"
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})"
    if isinstance(value, set | frozenset):
        return repr(set(plain(value)))
    return getattr(value, "__name__", None) or repr(plain(value))


def _rounded(value: Any) -> Any:
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    return round(value, 6) if isinstance(value, float) else value


def _cut(text: str) -> str:
    return text if len(text) <= 600 else f"{text[:600]} ..."
