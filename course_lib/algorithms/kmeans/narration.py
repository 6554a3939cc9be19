"""The steps of a k-means run, each with its sentence."""

from dataclasses import dataclass

import numpy as np

from course_lib.algorithms.kmeans.clusters import Clusters
from course_lib.algorithms.kmeans.criterion import point_errors
from course_lib.algorithms.kmeans.descent import Problem, Solution, Trial
from course_lib.core.steps import Step
from course_lib.core.types import Floats, Ints


@dataclass(frozen=True, eq=False)
class KMeansStep(Step):
    """The state of k-means after one action.

    Attributes
    ----------
    action : str
        "start", "assign", "refill", "update" or "move" in the first descent; "swap", "anneal",
        "found" or "breed" for a search's trial, whose result the step holds; and lastly "stop".
    centres_before, centres : ndarray
        The centres that the action began from, and those that it ended with.
    proposal : ndarray
        Where a trial put the centres before descending. In other steps, `centres`.
    sse, best_sse : float
        The squared error now, and the least so far. Both are infinite at the start.
    kept : bool
        False if the search threw this trial away.
    moved : ndarray of int
        The rows whose label differs from that of the step before.
    searched : ndarray of int
        The rows that the latest assignment compared with every centre.
    n_distances : int
        Distances computed so far.
    father : ndarray or None
        In a "breed" step, the father's centres. The mother's are `centres_before`.
    """

    action: str
    centres_before: Floats
    centres: Floats
    proposal: Floats
    sse: float
    best_sse: float
    kept: bool
    moved: Ints
    searched: Ints
    n_distances: int
    father: Floats | None = None


def _number(value: float) -> str:
    return f"{value:,.2f}" if 0.1 <= value < 1e12 else f"{value:.3g}"


class Narrator:
    """Makes each step of one run, by comparing the state with the step before."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def start(self, centres: Floats, how: str) -> KMeansStep:
        """The centres, before any point has a cluster."""
        none, labels = np.empty(0, np.int64), np.full(len(self.problem.X), -1)
        self.last = KMeansStep(
            *(f"Start: the centres are {how}.", labels, "start", centres, centres, centres),
            *(np.inf, np.inf, True, none, none, self.problem.n_distances),
        )
        return self.last

    def action(self, action: str, clusters: Clusters) -> KMeansStep:
        """One action of a descent."""
        centres, labels = clusters.centres, clusters.labels
        errors = point_errors(self.problem.X, centres, labels)
        state = Solution(centres, labels, errors, float(errors.sum()))
        sentence = f"{self._account(action, labels)}. SSE {_number(state.sse)}."
        return self.trial(Trial(action, "", self.last.centres, centres, state, True), sentence)

    def trial(self, trial: Trial, sentence: str = "") -> KMeansStep:
        """One trial of a search."""
        result, last, searched = trial.result, self.last, self.problem.hamerly.searched
        verdict = "" if trial.action == "anneal" else ", kept" if trial.kept else ", thrown away"
        self.last = KMeansStep(
            sentence or f"{trial.account}: SSE {_number(result.sse)}{verdict}.",
            *(result.labels, trial.action, trial.before, result.centres, trial.proposal),
            *(result.sse, min(result.sse, last.best_sse), trial.kept),
            np.flatnonzero(result.labels != last.labels),
            np.arange(len(result.labels)) if searched is None else np.concatenate(searched),
            self.problem.n_distances,
            trial.father,
        )
        return self.last

    def stop(self, best: Solution, searched: bool) -> KMeansStep:
        """The answer."""
        if searched:
            reason = "the search is over, and this is the best that it found"
        elif best.converged:
            reason = "no point moves"
        else:
            capped = best.n_iter == self.problem.max_iter
            reason = "max_iter is reached" if capped else "the centres moved by less than tol"
        end = Trial("stop", "", best.centres, best.centres, best, True)
        return self.trial(end, f"Stop: {reason}. SSE {_number(best.sse)}.")

    def _account(self, action: str, labels: Ints) -> str:
        if action == "update":
            return "Update: each centre moves to the mean of its members"
        old, moved = self.last.labels, np.flatnonzero(labels != self.last.labels)
        if action == "refill":
            return f"C{labels[moved[0]] + 1} is empty: it takes the farthest point, x{moved[0] + 1}"
        if old[0] < 0:
            return "Assign: every point joins its nearest centre"
        if action == "move":
            i, nearer = moved[0], self.problem.algorithm == "macqueen"
            why = "is nearest to" if nearer else "costs least in"
            return f"x{i + 1} {why} C{labels[i] + 1}: it leaves C{old[i] + 1}, and both means move"
        if 0 < len(moved) <= 3:
            moves = (f"x{i + 1} moves from C{old[i] + 1} to C{labels[i] + 1}" for i in moved)
            return f"Assign: {', '.join(moves)}"
        return f"Assign: {len(moved):,} points move to a nearer centre"
