"""A table of any column types as one array of floats, and the way back."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from course_lib.core.errors import InputError
from course_lib.core.tables import as_float_table, as_numbers
from course_lib.core.types import Data, Floats


def as_table(X: Data) -> Any:
    """A DataFrame as it is, and anything else as a two-dimensional array."""
    if isinstance(X, pd.DataFrame) and X.size:
        return X
    if isinstance(X, np.ndarray) and X.ndim == 2 and X.size and not np.ma.isMaskedArray(X):
        return X
    cells = np.asarray(X, dtype=object)
    has_words = cells.ndim == 2 and any(isinstance(cell, str) for cell in cells.flat)
    return cells if has_words else as_float_table(X)


def take_rows(X: Any, rows: Any) -> Any:
    """Some rows of a DataFrame, an array or a list, by position."""
    if isinstance(X, list | tuple):
        return [X[row] for row in rows]
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]


class CodedTable:
    """Numbers and dates as floats, categories as codes 0, 1, 2..., and gaps as NaN.

    Parameters
    ----------
    X : DataFrame or array
    categories : collection
        Names or positions of number columns that hold categories.

    Attributes
    ----------
    values : ndarray of shape (n, l)
    is_number, is_nominal : ndarray of bool
        A column that is neither has ordered levels.
    """

    def __init__(self, X: Any, categories: Collection[Any] = ()) -> None:
        self._original, self._frame = X, pd.DataFrame(X).infer_objects()
        self._columns = [column for _, column in self._frame.items()]
        self.is_number = np.array(
            [c.dtype.kind in "iufmM" and c.name not in categories for c in self._columns]
        )
        ordered = np.array([getattr(c.dtype, "ordered", False) for c in self._columns], dtype=bool)
        self.is_nominal = ~self.is_number & ~ordered
        self.values = np.column_stack(list(map(_as_floats, self._columns, self.is_number)))
        self._gaps = np.isnan(self.values)
        for f in np.flatnonzero(self._gaps.all(axis=0)):
            self.values[:, f], self.is_number[f] = 0, False
        as_numbers(pd.DataFrame(np.where(self._gaps, 0, self.values), columns=self._frame.columns))
        if (np.nanmin(self.values, axis=0) == np.nanmax(self.values, axis=0)).all():
            raise InputError("Every row is the same, so there is nothing to cluster.")
        self._levels = [np.unique(c[~np.isnan(c)], return_index=True) for c in self.values.T]
        self._levels = [
            (levels, np.flatnonzero(~np.isnan(column))[firsts])
            for (levels, firsts), column in zip(self._levels, self.values.T)
        ]

    def decode(self, values: Floats) -> Any:
        """A table like the original, gaps included, that holds these values.

        A number is kept within its column's range and rounded to its column's smallest step, so
        that counts stay counts and positive amounts stay positive.
        """
        values = np.column_stack([self._on_scale(values[:, f], f) for f in range(values.shape[1])])
        values[self._gaps] = np.nan
        if isinstance(self._original, np.ndarray) and self.is_number.all():
            return values.astype(self._original.dtype)
        columns = {f: self._column(column, f) for f, column in enumerate(values.T)}
        table = pd.DataFrame(columns).set_axis(self._frame.columns, axis=1)
        return (
            table.to_numpy(self._original.dtype)
            if isinstance(self._original, np.ndarray)
            else table
        )

    def _on_scale(self, column: Floats, f: int) -> Floats:
        levels = self._levels[f][0]
        low, high = levels[0], levels[-1]
        step = max(np.diff(levels).min(initial=high - low), 1e-12 * (high - low)) or 1.0
        return np.clip(low + step * np.rint((column - low) / step), low, high)

    def _column(self, values: Floats, f: int) -> Any:
        like, gaps = self._columns[f], self._gaps[:, f]
        if not self.is_number[f]:
            codes = np.nan_to_num(values).astype(np.int64)
            return like.array.take(np.where(gaps, np.arange(len(like)), self._levels[f][1][codes]))
        if like.dtype.kind in "mM":
            return (like.min() + pd.to_timedelta(values, unit="s")).astype(like.dtype).array
        return pd.Series(values).astype(like.dtype).array


def _as_floats(column: pd.Series, is_number: bool) -> Floats:
    if not is_number:
        codes = pd.factorize(column, sort=isinstance(column.dtype, pd.CategoricalDtype))[0]
        return np.where(codes < 0, np.nan, codes)
    if column.dtype.kind in "mM":
        column = (column - column.min()).dt.total_seconds()
    return column.to_numpy(np.float64, na_value=np.nan)
