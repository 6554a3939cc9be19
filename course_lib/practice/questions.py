"""A quiz question."""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple


class Option(NamedTuple):
    """One answer to a question, and why it is right or wrong."""

    text: str
    why: str
    is_right: bool


@dataclass(frozen=True)
class Question:
    """A question with one right option. Each option maps to the reason for or against it.

    Examples
    --------
    >>> question = Question("Is 1 + 1 even?", right={"Yes": "It is 2."}, wrong={"No": "Add again."})
    >>> sorted(option.text for option in question.options())
    ['No', 'Yes']
    """

    text: str
    right: dict[str, str]
    wrong: dict[str, str]

    def options(self) -> list[Option]:
        """The options, in a fixed order that says nothing about which is right."""
        options = [
            Option(text, why, text in self.right) for text, why in (self.right | self.wrong).items()
        ]
        return sorted(options, key=lambda o: hashlib.sha256((self.text + o.text).encode()).digest())
