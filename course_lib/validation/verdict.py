"""The answer of `cluster_evidence`, in numbers and in words."""

from dataclasses import dataclass

import numpy as np

from course_lib.core.types import Floats
from course_lib.validation.nulls import DESCRIPTIONS


def p_value(score: float, null_scores: Floats) -> float:
    """The share of all the tables, the real one included, that score as well as the real one."""
    return (1 + int((null_scores >= score - 1e-12).sum())) / (1 + len(null_scores))


@dataclass(frozen=True, eq=False, repr=False)
class Evidence:
    """A clustering's mean silhouette, beside those of tables with no clusters.

    Attributes
    ----------
    score : float
        The data's mean silhouette, or 0 if no two clusters of three rows or more were found.
    n_clusters : int
        How many clusters had that score.
    baselines : dict of arrays
        The scores of each null model's tables, by the model's name.
    level : float
    counts_tried : tuple of int
        The counts of clusters that were chosen among, on the data and on every null table.
    n_rows, n_rows_given : int
        The rows used, and the rows of `X`. They differ if a sample was taken.
    numbers_only : bool
        Whether the scores are those on the number columns of a mixed table. They are reported
        when they give evidence and the scores on all the columns do not.
    """

    score: float
    n_clusters: int
    baselines: dict[str, Floats]
    level: float
    counts_tried: tuple[int, ...]
    n_rows: int
    n_rows_given: int
    numbers_only: bool = False

    @property
    def null(self) -> str:
        """The name of the null model that was hardest to beat. It decides the verdict."""

        def strength(name: str) -> tuple[float, float]:
            return p_value(self.score, self.baselines[name]), self.baselines[name].max()

        return max(self.baselines, key=strength)

    @property
    def null_scores(self) -> Floats:
        """The scores of that model's tables."""
        return self.baselines[self.null]

    @property
    def p_value(self) -> float:
        """The share of that model's tables, and the data, that score as well as the data."""
        return p_value(self.score, self.null_scores)

    @property
    def found(self) -> bool:
        """Whether there is evidence of clusters."""
        return self.n_clusters > 1 and self.score > 0 and self.p_value <= self.level

    @property
    def verdict(self) -> str:
        """Either "evidence of clusters" or "no evidence of clusters"."""
        return "evidence of clusters" if self.found else "no evidence of clusters"

    def __bool__(self) -> bool:
        return self.found

    def __repr__(self) -> str:
        scores = self.null_scores
        matched = round(self.p_value * (len(scores) + 1)) - 1
        sentences = [f"{self.verdict.capitalize()}."]
        if self.n_rows < self.n_rows_given:
            sentences += [
                f"This rests on a random {self.n_rows:,} of the {self.n_rows_given:,} rows."
            ]
        if self.numbers_only:
            sentences += ["It lies in the number columns, so all these scores leave out the rest."]
        sentences += [
            f"The {self.n_clusters} clusters have a mean silhouette of {self.score:.2f}."
            if self.n_clusters > 1
            else "The method found no two clusters of three rows or more, which scores 0.",
            f"The {'hardest null model' if len(self.baselines) > 1 else 'null model'} was the "
            f"{self.null} ({DESCRIPTIONS[self.null]}): its {len(scores)} tables scored "
            f"{np.min(scores):.2f} to {np.max(scores):.2f}, and {matched or 'none'} of them did as "
            f"well (p = {self.p_value:.3f}).",
        ]
        if len(self.counts_tried) > 1:
            counts = ", ".join(map(str, self.counts_tried))
            sentences += [f"Each table had its own choice of k among {counts}."]
        return " ".join(sentences)
