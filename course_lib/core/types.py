"""Type names used across the package."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]

#: Whatever a caller passes as data: nested lists, an array, a DataFrame, a list of words.
Data: TypeAlias = Any
#: Checked data, one object to a row: float64 numbers, or Python objects for a student's measure.
Rows: TypeAlias = NDArray[Any]
Seed: TypeAlias = int | np.random.Generator | np.random.RandomState | None
