"""Are there clusters at all? The same analysis, repeated on data that has none."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from course_lib.core.checks import check_integer, check_random_state, check_real
from course_lib.core.errors import InputError
from course_lib.core.types import Data, Seed
from course_lib.proximity.spaces import Metric
from course_lib.validation.analysis import SMALLEST_CLUSTER, Analysis, own_metric
from course_lib.validation.coded_table import CodedTable, as_table, is_distance_matrix, take_rows
from course_lib.validation.nulls import nulls_for
from course_lib.validation.refitting import check_counts, last_step, seeded_copy, with_count
from course_lib.validation.verdict import Evidence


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

    Under "gower", categories part any table into cells, which can drown a true gap among the
    numbers. So the same clusters are also scored on the number columns alone, and either score may
    give the evidence. The chance of a false alarm is then at most twice `level`.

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
    whole, named = as_table(X), (metric, getattr(last_step(model), "metric", None))
    if "precomputed" in named or (named == (None, None) and is_distance_matrix(whole)):
        raise InputError(
            "The null models imitate a table's columns, and a matrix of distances has none. Pass "
            "the table and name its metric, or use bootstrap_stability."
        )
    table = _sample(whole, check_integer("max_rows", max_rows, 2 * SMALLEST_CLUSTER), generator)
    counts = [] if n_clusters is None else check_counts(n_clusters, minimum=2)
    scored_by, settings = own_metric(model, table.shape[1]) if metric is None else (metric, {})
    analysis = Analysis(
        [with_count(model, k) for k in counts] or [model],
        scored_by,
        settings if metric_params is None else metric_params,
        after_transforms=metric is None and isinstance(model, Pipeline),
    )
    try:
        observed = analysis.best(table)
        coded = CodedTable(table, analysis.kinds(table.shape[1]))
    except InputError as error:
        where = f"In a random sample of {len(table)} rows: " if table is not whole else ""
        raise InputError(f"{where}{error}") from None
    nulls = nulls_for(coded)
    scores = np.empty((2, len(nulls), n_null))
    for row, draw in enumerate(nulls.values()):
        for column in range(n_null):
            try:
                with warnings.catch_warnings(action="ignore"):  # they are not about the data
                    scores[:, row, column] = analysis.best(coded.decode(draw(generator))).scores
            except InputError:  # such as too few distinct rows: it counts against the data
                scores[:, row, column] = observed.scores
            if progress is not None:
                progress(row * n_null + column + 1, len(nulls) * n_null)
    setting = level, tuple(counts), len(table), len(whole)
    on_all, on_numbers = (
        Evidence(float(score), int(k), dict(zip(nulls, scores[look])), *setting, bool(look))
        for look, (score, k) in enumerate(zip(*observed))
    )
    return on_numbers if on_numbers.found and not on_all.found else on_all


def _checked_test(n_null: int, level: float) -> tuple[int, float]:
    n_null = check_integer("n_null", n_null, minimum=1)
    level = check_real("level", level, above=0, maximum=0.5)
    if 1 / (n_null + 1) > level:
        raise InputError(
            f"With n_null={n_null} the p-value is never under 1/{n_null + 1}, so nothing passes "
            f"at level={level:g}. Raise n_null to {np.ceil(1 / level) - 1:.0f}, or raise level."
        )
    return n_null, level


def _sample(table: Any, max_rows: int, generator: np.random.Generator) -> Any:
    if len(table) < 2 * SMALLEST_CLUSTER:
        raise InputError(f"X has {len(table)} rows, and a verdict needs {2 * SMALLEST_CLUSTER}.")
    if len(table) <= max_rows:
        return table
    return take_rows(table, np.sort(generator.choice(len(table), max_rows, replace=False)))
