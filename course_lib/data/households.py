"""An illustrative survey: mixed columns that are skewed and correlated, with groups or without."""

import numpy as np
import pandas as pd

from course_lib.core.checks import check_integer, check_random_state, check_real
from course_lib.core.types import Seed


def households(
    n: int = 300, separation: float = 0.0, seed: Seed = 0
) -> tuple[pd.DataFrame, pd.Series]:
    """An invented survey of households, and the group that each was drawn from.

    One hidden quantity, prosperity, drives the skewed amounts and the level of education. At a
    `separation` of 0 the households are a single population. At 1 they are three clear groups,
    which differ in their amounts and in whether they rent, own or share their home.

    Examples
    --------
    >>> survey, groups = households(5)
    >>> list(survey)
    ['household id', 'income', 'spending', 'savings', 'age', 'education', 'home']
    """
    n, generator = check_integer("n", n, minimum=1), check_random_state(seed)
    apart = check_real("separation", separation, minimum=0, maximum=1)
    groups = generator.integers(3, size=n)
    prosperity = generator.normal(size=n)

    def trait(correlation: float, shifts: list[float]) -> np.ndarray:
        own = correlation * prosperity + np.sqrt(1 - correlation**2) * generator.normal(size=n)
        return (1 - 0.65 * apart) * own + apart * np.take(shifts, groups)

    homes = np.where(generator.random(n) < apart, groups, generator.choice(3, n, p=[0.4, 0.4, 0.2]))
    table = pd.DataFrame(
        {
            "household id": 10_001 + np.arange(n),
            "income": (32_000 * np.exp(0.55 * trait(0.9, [1.2, 0, -1.4]))).round(),
            "spending": (21_000 * np.exp(0.45 * trait(0.8, [1.4, -0.5, -1]))).round(),
            "savings": (9_000 * np.exp(0.9 * trait(0.7, [-0.2, 1.4, -1.3]))).round(),
            "age": (46 + 11 * trait(0.2, [-0.3, 1.7, -1.7])).clip(18, 95).round(),
            "education": pd.cut(
                trait(0.5, [0.9, -0.8, 0]),
                [-np.inf, -0.4, 0.6, np.inf],
                labels=["school", "college", "degree"],
            ),
            "home": pd.Categorical.from_codes(homes, ["rents", "owns", "shares"]),
        }
    )
    table["savings"] = table["savings"].mask(generator.random(n) < 0.04)
    return table, pd.Series(groups if apart else np.zeros(n, dtype=np.int64), name="group")
