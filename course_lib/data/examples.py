"""The worked examples, small enough to check by hand. All are illustrative."""

import numpy as np
import pandas as pd

from course_lib.core.types import Floats


def eight_points() -> Floats:
    """The points x1 to x8 in the plane.

    Examples
    --------
    >>> eight_points()[0]
    array([2., 5.])
    """
    return np.array([[2, 5], [6, 4], [5, 3], [2, 2], [1, 4], [5, 2], [3, 3], [2, 3]], dtype=float)


def fourteen_ages() -> Floats:
    """Fourteen people's ages, as a table of one column.

    Examples
    --------
    >>> fourteen_ages().shape
    (14, 1)
    """
    ages = [1, 3, 5, 8, 9, 11, 12, 13, 37, 43, 45, 49, 51, 65]
    return np.array(ages, dtype=float).reshape(-1, 1)


def four_students() -> pd.DataFrame:
    """Four invented students, with their year, class and exam mark.

    Examples
    --------
    >>> four_students().loc["Li Si"].tolist()
    [2, 1, 78]
    """
    return pd.DataFrame(
        {"year": [1, 2, 3, 2], "class": [1, 1, 2, 2], "mark": [99, 78, 59, 68]},
        index=["Zhang San", "Li Si", "Zhang Fei", "Zhao Yun"],
    )


def three_patients() -> pd.DataFrame:
    """Three invented patients. A 1 is a symptom present or a test abnormal.

    Examples
    --------
    >>> three_patients().loc["Li Li"].tolist()
    [1, 1, 0, 0, 0, 0]
    """
    return pd.DataFrame(
        [[1, 0, 1, 0, 0, 0], [1, 0, 1, 0, 1, 0], [1, 1, 0, 0, 0, 0]],
        index=["Zhang Ming", "Wang Mei", "Li Li"],
        columns=["fever", "cough", "test 1", "test 2", "test 3", "test 4"],
    )
