"""Calling a student's function, so that nothing it does can hang or spoil the check."""

import copy
import io
import sys
import time
import traceback
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from types import FrameType
from typing import Any

from course_lib.practice.comparing import close, plain

_MOST_LINES = 400_000
_MOST_SECONDS = 2.0
_FEW_LINES = 300


class Endless(BaseException):
    """Stops a function that has run too long. ``except Exception`` does not catch it."""


@dataclass(frozen=True)
class Outcome:
    """What one call did. `value` is `plain`, and `raw` is the value as it was returned."""

    value: Any = None
    raw: Any = None
    error: BaseException | None = None
    error_line: str = ""
    printed: str = ""
    changed_input: bool = False


class _Watch:
    """A trace function that counts the student's own lines.

    A clock alone would blame the student for the time that a library spends compiling.
    """

    def __init__(self, namespace: Any) -> None:
        self.namespace, self.lines, self.last_line = namespace, 0, 0
        self.deadline = float("inf")
        self.stopped = False

    def __call__(self, frame: FrameType, event: str, _: Any) -> Any:
        if frame.f_globals is not self.namespace:
            return None
        if event == "line":
            self.lines += 1
            if self.lines == _FEW_LINES:
                self.deadline = time.thread_time() + _MOST_SECONDS
            # At the head of a loop, a bare `except:` in its body cannot swallow the exception.
            looped, self.last_line = frame.f_lineno <= self.last_line, frame.f_lineno
            if looped and (self.lines > _MOST_LINES or time.thread_time() > self.deadline):
                self.stopped = True
                raise Endless
        return self


def call(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Outcome:
    """Call a function on a copy of the arguments, keeping what it prints or raises."""
    copies, printed = copy.deepcopy(arguments), io.StringIO()
    watch, debugger = _Watch(getattr(function, "__globals__", None)), sys.gettrace()
    try:
        with redirect_stdout(printed), warnings.catch_warnings(action="ignore"):
            sys.settrace(watch)
            try:
                raw = function(*copies)
                value = plain(raw)
            finally:
                sys.settrace(debugger)
        if watch.stopped:
            raise Endless
    except (Exception, SystemExit, Endless) as error:
        line = _own_line(error, watch.namespace)
        return Outcome(error=error, error_line=line, printed=printed.getvalue())
    changed = not close(plain(copies), plain(arguments), 0)
    raw = value if hasattr(raw, "__next__") else raw  # a generator has been used up
    return Outcome(value, raw, printed=printed.getvalue(), changed_input=changed)


def _own_line(error: BaseException, namespace: Any) -> str:
    steps = traceback.walk_tb(error.__traceback__)
    own = [(frame, line) for frame, line in steps if frame.f_globals is namespace]
    return (traceback.StackSummary.extract(iter(own[-1:]))[0].line or "") if own else ""
