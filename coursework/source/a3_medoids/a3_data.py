"""Your own data for assignment 3. It is illustrative, and drawn from your student ID."""

import numpy as np
import pandas as pd

from course_lib.practice.seeding import student_generator

PLANS = pd.CategoricalDtype(["basic", "plus", "gold", "platinum"], ordered=True)
KINDS = {
    "age": "interval",
    "visits": "interval",
    "plan": "ordinal",
    "sport": "nominal",
    "injured": "asymmetric",
}


def _table(rng: np.random.RandomState, n: int) -> pd.DataFrame:
    group = rng.permutation(n) % 3
    sports = rng.permutation(["swimming", "weights", "yoga", "squash"])
    level = np.array([0.3, 2.6, 1.2])[group] + rng.normal(0, 0.7, n)
    return pd.DataFrame(
        {
            "age": rng.normal(np.array([24, 41, 65])[group], 6).clip(16).round(),
            "visits": rng.poisson(np.array([14, 4, 9])[group]).astype(float),
            "plan": pd.Categorical.from_codes(level.round().clip(0, 3).astype(int), dtype=PLANS),
            "sport": sports[np.where(rng.rand(n) < 0.7, group, rng.randint(4, size=n))],
            "injured": (rng.rand(n) < 0.12).astype(float),
        }
    )


def three_members(student_id: str) -> pd.DataFrame:
    """Three members of a sports centre. One value is missing."""
    table = _table(student_generator(student_id, "three members"), 3)
    table["injured"] = [0.0, 0.0, 1.0]
    table.loc[1, "visits"] = np.nan
    return table


def lockers(student_id: str) -> list[int]:
    """Seven positions along a corridor, in ascending order."""
    return sorted(student_generator(student_id, "lockers").permutation(40)[:7].tolist())


def members(student_id: str) -> pd.DataFrame:
    """Ninety members. Every age is known, but each other column has gaps."""
    rng = student_generator(student_id, "members")
    table = _table(rng, 90)
    for column in table.columns[1:]:
        table.loc[rng.permutation(90)[:9], column] = np.nan
    return table
