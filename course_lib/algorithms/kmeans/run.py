"""One run of k-means, from its start through its search, and the best of several."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from course_lib.algorithms.kmeans.annealing import anneal
from course_lib.algorithms.kmeans.descent import Descent, Problem, Solution, Trial
from course_lib.algorithms.kmeans.genetic import evolve
from course_lib.algorithms.kmeans.narration import Narrator
from course_lib.algorithms.kmeans.swapping import swap_search
from course_lib.core.checks import check_choice, check_integer, check_real
from course_lib.core.errors import InputError
from course_lib.core.steps import Step

Search = Callable[[Problem, Solution], Iterator[Trial]]

SEARCHES: dict[str, Callable[..., Iterator[Trial]]] = {
    "swap": swap_search,
    "annealing": anneal,
    "genetic": evolve,
}
_SETTINGS: dict[str | None, dict[str, Callable[[str, Any], Any]]] = {
    "swap": {"patience": partial(check_integer, minimum=1)},
    "annealing": {
        "temperature": partial(check_real, minimum=0, maximum=1000),
        "cooling": partial(check_real, minimum=0, maximum=0.9999),
        "offers": partial(check_integer, minimum=1),
    },
    "genetic": {
        "population": partial(check_integer, minimum=2),
        "generations": check_integer,
        "mutation": partial(check_real, minimum=0, maximum=1),
    },
}


def choose_search(name: str | None, params: dict[str, Any] | None) -> Search | None:
    """The search of this name with its settings checked, or None if a descent is all."""
    checks = _SETTINGS.get(check_choice("search", name, [*SEARCHES, "exact", None]), {})
    if not isinstance(params, dict | None):
        raise InputError(f"search_params must be a dict, not {params!r}.")
    if params and not checks:
        raise InputError(f"search={name!r} has no settings. Leave search_params out.")
    settings = {
        key: checks[check_choice(f"setting of the {name} search", key, checks)](key, value)
        for key, value in (params or {}).items()
    }
    return partial(SEARCHES[name], **settings) if name in SEARCHES else None


class Run:
    """A descent, then a search from where it ended, while the budget of distances lasts.

    Attributes
    ----------
    best : Solution
    progress : list of (distances so far, squared error)
        One entry for the descent and one for each trial.
    """

    def __init__(self, problem: Problem, search: Search | None, budget: float, how: str) -> None:
        self.problem, self.search, self.budget, self.how = problem, search, budget, how
        self.progress: list[tuple[int, float]] = []
        self._outset = problem.n_distances, problem.generator.bit_generator.state

    def again(self, replay: bool = False) -> "Run":
        """The next run, or this one from its beginning."""
        problem = replace(self.problem)
        if replay:
            problem.n_distances, problem.generator.bit_generator.state = self._outset
        return Run(problem, self.search, self.budget, self.how)

    def affordable(self) -> bool:
        """Whether any of the budget is left."""
        return self.problem.n_distances < self.budget

    def steps(self, record: bool) -> Iterator[Step]:
        """Carry out the run. Yield only if `record`."""
        problem, narrator = self.problem, Narrator(self.problem)
        descent = Descent(problem, problem.start(), problem.tolerance)
        if record:
            yield narrator.start(descent.clusters.centres, self.how)
        for action in descent.actions(point_by_point=record):
            if record:
                yield narrator.action(action, descent.clusters)
        self.best = first = descent.solution()
        self._note(first)
        if self.search and self.affordable():
            for trial in self.search(problem, first):
                self._note(trial.result)
                if record:
                    yield narrator.trial(trial)
                if not self.affordable():
                    break
        if self.best is not first and not self.best.converged:  # trials stop short of the bottom
            self.best = problem.descend(self.best.centres)
            self._note(self.best)
        if record:
            yield narrator.stop(self.best, searched=len(self.progress) > 1)

    def _note(self, solution: Solution) -> None:
        self.progress.append((self.problem.n_distances, solution.sse))
        if (solution.sse, not solution.converged) < (self.best.sse, not self.best.converged):
            self.best = solution


def best_of(run: Run, n_runs: int) -> tuple[Run, list[tuple[int, float]]]:
    """The first run to reach the least error, and the progress of them all."""
    winner, progress = run, []
    for remaining in reversed(range(n_runs)):
        list(run.steps(record=False))
        progress += run.progress
        if run.best.sse < winner.best.sse:
            winner = run
        if not (remaining and run.affordable()):
            break
        run = run.again()
    return winner, progress
