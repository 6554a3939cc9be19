"""What a student calls in a notebook, and how it looks on the page."""

import html
import re
from string import ascii_uppercase
from typing import Any

import ipywidgets as widgets

from course_lib.display.output import live, publish
from course_lib.practice import catalogue
from course_lib.practice.exercise import Exercise
from course_lib.practice.questions import Option

Bundle = dict[str, str]
_LOOKS = {
    "right": ("✓ Right.", "#009e73"),
    "wrong": ("✗ Not yet.", "#d55e00"),
    "untouched": ("Not attempted yet.", "#999999"),
    "hint": ("Hint.", "#0072b2"),
    "solution": ("Solution.", "#0072b2"),
}


def _html(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text, quote=False))


def _note(look: str, message: str, details: str = "") -> Bundle:
    heading, colour = _LOOKS[look]
    listed = f'<pre style="margin:0.5em 0 0;white-space:pre-wrap">{html.escape(details)}</pre>'
    return {
        "text/plain": f"{heading} {message}\n{details}".strip(),
        "text/html": f'<div class="practice-{look} tex2jax_ignore mathjax_ignore" role="status" '
        f'style="border-left:4px solid {colour};padding:0.3em 0.8em;margin:0.3em 0;'
        f'max-width:55em;line-height:1.5"><b>{heading}</b> {_html(message)}'
        f"{listed if details else ''}</div>",
    }


def _hint(exercise: Exercise) -> list[Bundle]:
    return [_note("hint", exercise.hint)]


def _solution(exercise: Exercise) -> list[Bundle]:
    code = exercise.solution_source()
    listed = {"text/plain": code, "text/markdown": f"```python\n{code}\n```"}
    return [_note("solution", exercise.explanation), listed]


def _help_buttons(exercise: Exercise) -> widgets.Widget:
    """Two buttons. What they show reaches the page only when one is pressed, and is never saved."""
    buttons = {
        widgets.ToggleButton(description="Hint"): _hint,
        widgets.ToggleButton(description="Solution"): _solution,
    }
    board = widgets.Output()

    def refresh(_: Any) -> None:
        shown = [
            part for button, parts in buttons.items() if button.value for part in parts(exercise)
        ]
        board.outputs = tuple(
            {"output_type": "display_data", "data": part, "metadata": {}} for part in shown
        )

    for button in buttons:
        button.observe(refresh, names="value")
    return widgets.VBox([widgets.HBox(list(buttons)), board])


def check(number: str, answer: Any) -> None:
    """Mark an answer to an exercise, and offer its hint and solution. A wrong one raises nothing.

    Examples
    --------
    >>> check("3.99", 0)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    course_lib.core.errors.InputError: There is no exercise 3.99. This lesson has 3.1, 3.2, ...
    """
    exercise = catalogue.exercise(number)
    verdict = exercise.mark(answer)
    publish(_note(verdict.status, verdict.message, verdict.details))
    publish(live(_help_buttons(exercise)))


def hint(number: str) -> None:
    """Show an exercise's hint, as its button does."""
    for part in _hint(catalogue.exercise(number)):
        publish(part)


def solution(number: str) -> None:
    """Show an exercise's worked solution and the code that marks it, as its button does."""
    for part in _solution(catalogue.exercise(number)):
        publish(part)


def _option(letter: str, option: Option) -> str:
    heading, colour = _LOOKS["right"] if option.is_right else ("✗ No.", _LOOKS["wrong"][1])
    return (
        '<details style="margin:0.2em 0 0.2em 1em">'
        '<summary style="cursor:pointer;padding:0.15em 0">'
        f"<b>{letter}.</b> {_html(option.text)}</summary>"
        f'<div style="border-left:4px solid {colour};padding:0.2em 0.8em;margin:0.2em 0 0.5em 1em">'
        f"<b>{heading}</b> {_html(option.why)}</div></details>"
    )


def quiz(lesson: int) -> None:
    """Show a lesson's quiz. Choosing an option unfolds the reason why it is right or wrong.

    It is plain HTML with no script, so it works with no kernel and in an untrusted notebook.
    """
    lines, blocks = [], []
    for number, question in enumerate(catalogue.questions(lesson), 1):
        lettered = list(zip(ascii_uppercase, question.options()))
        lines += [f"Question {number}. {question.text}"]
        lines += [f"  {letter}. {option.text}" for letter, option in lettered]
        blocks += [
            f'<p style="margin:1em 0 0.4em"><b>Question {number}.</b> {_html(question.text)}</p>'
        ]
        blocks += [_option(letter, option) for letter, option in lettered]
    page = (
        '<div class="practice-quiz tex2jax_ignore mathjax_ignore" '
        f'style="max-width:55em;line-height:1.5">{"".join(blocks)}</div>'
    )
    publish({"text/plain": "\n".join(lines), "text/html": page})
