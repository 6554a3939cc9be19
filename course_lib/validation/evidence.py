"""Are there clusters at all? The same analysis, repeated on data that has none."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.pipeline import Pipeline

from course_lib.core.checks import check_integer, check_labels, check_random_state, check_real
from course_lib.core.errors import InputError
from course_lib.core.types import Data, Seed
from course_lib.proximity.spaces import SPACES, Metric, space_for
from course_lib.validation.coded_table import CodedTable, as_table, take_rows
from course_lib.validation.nulls import nulls_for
from course_lib.validation.refitting import check_counts, last_step, seeded_copy, with_count
from course_lib.validation.silhouette import silhouette_of_rows
from course_lib.validation.verdict import Evidence

#: Fewer rows than this are outliers, however far they lie from the rest.
SMALLEST_CLUSTER = 3


class _Analysis(NamedTuple):
    """Everything that was done to the data, so that it can be done to each null table too."""

    models: list[Any]
    metric: Metric
    settings: Mapping[str, Any]
    after_transforms: bool

    def best(self, table: Any) -> tuple[float, int]:
        """The highest mean silhouette of any of the models, and its number of clusters."""
        found, read = [], None
        for model in self.models:
            labels = check_labels(np.asarray(model.fit_predict(table)))
            sizes = np.bincount(labels[labels >= 0])
            if (sizes >= SMALLEST_CLUSTER).sum() < 2:
                found.append((0.0, min(len(sizes), 1)))
                continue
            read = read or space_for(self.metric, self.settings).learn(self._seen_by(model, table))
            found.append((float(silhouette_of_rows(*read, labels).mean()), len(sizes)))
        return max(found, key=lambda pair: pair[0])

    def _seen_by(self, model: Any, table: Any) -> Any:
        while self.after_transforms and isinstance(model, Pipeline):
            table, model = model[:-1].transform(table) if len(model) > 1 else table, model[-1]
        return table.toarray() if issparse(table) else table

    def null_score(self, table: Any, otherwise: float) -> float:
        """The best score on a null table. One that the models refuse counts against the data."""
        try:
            return self.best(table)[0]
        except InputError:  # such as a table of categories with too few distinct rows
            return otherwise


def _own_metric(estimator: Any, table: Any) -> tuple[Metric, Mapping[str, Any]]:
    """The metric in which the estimator sees its data."""
    clusterer = last_step(estimator)
    metric = getattr(clusterer, "metric", None)
    if callable(metric) or metric in SPACES:
        return metric, getattr(clusterer, "metric_params", None) or {}
    if metric is not None:
        raise InputError(
            f'The silhouette has no metric {metric!r}. Name one, as metric="manhattan".'
        )
    if type(clusterer).__name__ == "KModes":
        return "gower", {"kinds": dict.fromkeys(pd.DataFrame(table).columns, "nominal")}
    mixed = hasattr(clusterer, "gamma") and type(clusterer).__name__ == "KPrototypes"
    return "gower" if mixed else "euclidean", {}


def _categories(table: Any, analysis: _Analysis) -> list[Any]:
    """The columns that the metric treats as categories, even if they are written as numbers."""
    if analysis.metric in ("hamming", "matching") and not analysis.after_transforms:
        return list(pd.DataFrame(table).columns)
    kinds = analysis.settings.get("kinds") or {}
    return [name for name, kind in kinds.items() if kind in ("nominal", "asymmetric")]


def cluster_evidence(
    X: Data,
    estimator: Any,
    n_clusters: int | Iterable[int] | None = None,
    *,
    metric: Metric = None,
    metric_params: Mapping[str, Any] | None = None,
    n_null: int = 39,
    level: float = 0.025,
    max_rows: int = 500,
    random_state: Seed = None,
    progress: Callable[[int, int], Any] | None = None,
) -> Evidence:
    """Ask whether the clusters found are better than those found in data that has none.

    The estimator runs on `X`, and on tables drawn from each of several null models: data that
    resembles `X` but is a single group. There is evidence of clusters only if the mean silhouette
    of `X` stands out against every one of the models.

    Parameters
    ----------
    X : array-like or DataFrame of shape (n, l)
        Whatever the estimator takes: numbers, or mixed columns with gaps. Not distances.
    estimator : clusterer or Pipeline
        Anything with ``fit_predict``. It is copied, never changed.
    n_clusters : int or iterable of int, optional
        Counts to choose among by the silhouette, such as ``range(2, 7)``. The choice is made anew
        on every null table. By default the estimator runs as it is.
    metric : str or callable, optional
        The silhouette's metric, applied to `X` as given. By default it is the clusterer's own,
        applied after a Pipeline's other steps.
    metric_params : dict, optional
        Settings of `metric`, such as the ``kinds`` and ``weights`` of "gower".
    n_null : int, default 39
        Tables drawn from each null model.
    level : float, default 0.025
        The greatest p-value that counts as evidence. With the defaults, `X` must beat every table.
    max_rows : int, default 500
        A longer table is judged by a random sample of this many rows, and the answer says so.
        Raise it for small clusters, or to all the rows for a method that counts neighbours.
    random_state : int, Generator or None
        Also seeds an estimator that has no seed of its own.
    progress : callable, optional
        Called as ``progress(done, total)`` after each table.

    Returns
    -------
    Evidence
        Print it for the verdict in words.

    Notes
    -----
    The null models are a "one-peaked cloud", which keeps each column's skew, the frequencies of
    categories, the gaps and the correlations; a "turned cloud", the same along the principal axes
    of the number columns; and, if all columns are numbers with no gaps, a "uniform box".

    No evidence is not proof of no clusters. The silhouette rewards compact groups, so rings,
    overlapping groups and groups hidden among irrelevant columns can be missed. Conversely, one
    group that is bent or hollow is unlike every null model, and can pass for several.

    Examples
    --------
    >>> from course_lib import KMeans, data
    >>> cluster_evidence(data.blobs()[0], KMeans(3), random_state=0).verdict
    'evidence of clusters'
    >>> cluster_evidence(data.noise()[0], KMeans(3), random_state=0).verdict
    'no evidence of clusters'
    """
    generator = check_random_state(random_state)
    n_null, level = _checked_test(n_null, level)
    model = seeded_copy(estimator, generator)
    if "precomputed" in (metric, getattr(last_step(model), "metric", None)):
        raise InputError(
            "The null models imitate a table's columns, and a matrix of distances has none. Pass "
            "the table and name its metric, or use bootstrap_stability."
        )
    whole = as_table(X)
    table = _sample(whole, check_integer("max_rows", max_rows, 2 * SMALLEST_CLUSTER), generator)
    counts = [] if n_clusters is None else check_counts(n_clusters, minimum=2)
    own_metric, own_settings = _own_metric(model, table) if metric is None else (metric, {})
    analysis = _Analysis(
        [with_count(model, k) for k in counts] or [model],
        own_metric,
        own_settings if metric_params is None else metric_params,
        after_transforms=metric is None and isinstance(model, Pipeline),
    )
    try:
        score, k = analysis.best(table)
        coded = CodedTable(table, _categories(table, analysis))
    except InputError as error:
        where = f"In a random sample of {len(table)} rows: " if table is not whole else ""
        raise InputError(f"{where}{error}") from None
    nulls = nulls_for(coded)
    scores = np.empty((len(nulls), n_null))
    for row, draw in enumerate(nulls.values()):
        for column in range(n_null):
            scores[row, column] = analysis.null_score(coded.decode(draw(generator)), score)
            if progress is not None:
                progress(row * n_null + column + 1, scores.size)
    baselines = dict(zip(nulls, scores))
    return Evidence(score, k, baselines, level, tuple(counts), len(table), len(whole))


def _checked_test(n_null: int, level: float) -> tuple[int, float]:
    n_null = check_integer("n_null", n_null, minimum=1)
    level = check_real("level", level, above=0, maximum=0.5)
    if 1 / (n_null + 1) > level:
        raise InputError(
            f"With n_null={n_null} the p-value is never under 1/{n_null + 1}, so nothing could pass "
            f"at level={level:g}. Raise n_null to {np.ceil(1 / level) - 1:.0f}, or raise level."
        )
    return n_null, level


def _sample(table: Any, max_rows: int, generator: np.random.Generator) -> Any:
    if len(table) < 2 * SMALLEST_CLUSTER:
        raise InputError(f"X has {len(table)} rows, and a verdict needs {2 * SMALLEST_CLUSTER}.")
    if len(table) <= max_rows:
        return table
    return take_rows(table, np.sort(generator.choice(len(table), max_rows, replace=False)))
