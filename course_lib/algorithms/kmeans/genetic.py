"""A genetic algorithm whose individuals are sets of centres."""

import math
from collections.abc import Iterator

import numpy as np

from course_lib.algorithms.kmeans.descent import Problem, Solution, Trial
from course_lib.core.types import Floats


def crossover(mother: Floats, father: Floats, generator: np.random.Generator) -> Floats:
    """The mother's centres from one side of the data, and the father's from the other."""
    direction = generator.normal(size=mother.shape[1])
    mother, father = (m[np.argsort((m * direction).sum(axis=1))] for m in (mother, father))
    cut = generator.integers(1, len(mother))
    return np.vstack([mother[:cut], father[cut:]])


def evolve(
    problem: Problem,
    first: Solution,
    population: int = 8,
    generations: int = 10,
    mutation: float = 0.5,
) -> Iterator[Trial]:
    """Breed from the fitter clusterings. A child that is new and better replaces the worst."""
    generator, living = problem.generator, [(first.sse, first.centres)]
    while len(living) < population:
        start = problem.start()
        founder = problem.descend(start, rival=first)
        living.append((founder.sse, founder.centres))
        yield Trial("found", f"Founder {len(living)} starts afresh", start, start, founder, True)
    for birth in range(generations * population):
        living.sort(key=lambda individual: individual[0])
        a, b = generator.integers(population, size=(2, 2)).min(axis=0)  # two contests of two
        mother, father = living[a][1], living[b][1]
        genes = crossover(mother, father, generator)
        if mutated := generator.random() < mutation:
            genes[generator.integers(problem.k)] = problem.X[generator.integers(len(problem.X))]
        child = problem.descend(genes, rival=first)
        is_new = not any(math.isclose(child.sse, sse) for sse, _ in living)
        if kept := is_new and child.sse < living[-1][0]:
            living[-1] = child.sse, child.centres
        account = f"Child {birth + 1}, of parents ranked {a + 1} and {b + 1}"
        account += ", with a mutation" if mutated else ""
        yield Trial("breed", account, mother, genes, child, kept, father)
