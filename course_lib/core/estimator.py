"""The base of every estimator: one routine that serves both ``fit`` and ``steps``."""

from collections.abc import Iterator
from typing import Self

from sklearn.base import BaseEstimator, ClusterMixin, clone
from sklearn.utils import Tags

from course_lib.core.steps import Step
from course_lib.core.types import Data, Ints


class Clusterer(ClusterMixin, BaseEstimator):
    """A scikit-learn clusterer whose run can be replayed step by step."""

    labels_: Ints

    def _run(self, X: Data, record: bool) -> Iterator[Step]:
        """Check the input, run, and set the fitted attributes. Yield only if `record`."""
        raise NotImplementedError

    def fit(self, X: Data, y: None = None) -> Self:
        """Cluster `X`.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_columns)
            One object to a row. It is never changed.
        y : None
            Ignored: clustering has no target.

        Returns
        -------
        self
        """
        for _ in self._run(X, record=False):
            pass
        return self

    def steps(self, X: Data) -> Iterator[Step]:
        """Run on `X` one decision at a time, leaving this estimator as it is.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_columns)
            As for `fit`.

        Returns
        -------
        iterator of Step
            Immutable records. The last holds what `fit` would find.
        """
        return clone(self)._run(X, record=True)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = getattr(self, "metric", None) == "precomputed"
        return tags
