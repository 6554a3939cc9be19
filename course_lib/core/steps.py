"""The record of one step in a run."""

from dataclasses import dataclass

import numpy as np

from course_lib.core.types import Ints


@dataclass(frozen=True, eq=False)
class Step:
    """The state after one decision. Each algorithm adds fields of its own.

    Arrays are copied and made read-only, so a record stays true while the run goes on.

    Attributes
    ----------
    sentence : str
        What was decided and why. Sentences count from one: row 0 is x1, and label 0 is C1.
    labels : ndarray of int
        Each row's cluster so far, or -1 where it has none.
    """

    sentence: str
    labels: Ints

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray):
                frozen = value.copy()
                frozen.flags.writeable = False
                object.__setattr__(self, name, frozen)
