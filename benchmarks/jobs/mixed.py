"""Gower's measure beside R's daisy, and k-modes and k-prototypes beside the kmodes package."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from kmodes import kmodes, kprototypes

from benchmarks.race import Case, SelfTimed
from course_lib import KMedoids, KModes, KPrototypes, data, gower, standardize

DAISY = """
table <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE, na.strings = "")
invisible(loadNamespace("cluster"))
once <- function() {
  began <- Sys.time()
  d <<- cluster::daisy(table, metric = "gower")
  as.numeric(Sys.time() - began, units = "secs")
}
seconds <- min(replicate(if (nrow(table) < 1000) 5 else 1, once()))
cat(sprintf("%.15g", c(seconds, d[seq_len(nrow(table) - 1)])))
"""


def mixed_table(n: int, numbers: int, categories: int, k: int, gaps: float = 0) -> pd.DataFrame:
    """k overlapping groups. A category is its group's own in six rows of ten, else any of six."""
    generator = np.random.default_rng(0)
    group = generator.integers(k, size=n)
    columns = {
        f"number {f}": generator.normal(0, 1.5, k)[group] + generator.normal(size=n)
        for f in range(numbers)
    }
    for f in range(categories):
        own, other = generator.integers(6, size=k)[group], generator.integers(6, size=n)
        codes = np.where(generator.random(n) < 0.6, own, other)
        columns[f"category {f}"] = pd.Categorical.from_codes(codes, list("abcdef"))
    table = pd.DataFrame(columns)
    return table.mask(generator.random(table.shape) < gaps)


def _daisy(table: pd.DataFrame) -> SelfTimed:
    """The first row of R's matrix, and the time of the call alone."""
    with tempfile.TemporaryDirectory() as folder:
        script, file = Path(folder, "daisy.R"), Path(folder, "table.csv")
        script.write_text(DAISY)
        table.to_csv(file, index=False)
        printed = subprocess.run(["Rscript", script, file], capture_output=True, check=True).stdout
    seconds, *first_row = map(float, printed.split())
    return SelfTimed(first_row, seconds)


def _gower(name: str, table: pd.DataFrame) -> Case:
    shape = f"{name}, {len(table):,} x {table.shape[1]}"
    peers = {"R's daisy": lambda: _daisy(table)}
    return Case("Gower", shape, lambda: gower(table)[0, 1:].copy(), peers, np.allclose)


def _search(job: str, name: str, table: pd.DataFrame, k: int, ours, peers) -> Case:
    return Case(
        job,
        f"{name}, {len(table):,} x {table.shape[1]}, k = {k}",
        lambda: ours.fit(table).inertia_,
        peers,
        agree=lambda ours, theirs: ours <= theirs * (1 + 1e-9),
        note=lambda ours, theirs: f"cost {ours:,.1f} against {theirs:,.1f}",
    )


def _modes(name: str, table: pd.DataFrame, k: int) -> Case:
    """The peer gets whole numbers and one start, its fastest setting. We keep our whole search."""
    codes = np.column_stack([pd.factorize(table[column])[0] for column in table])
    peer = kmodes.KModes(k, init="Cao", n_init=1, random_state=0)
    peers = {"kmodes": lambda: peer.fit(codes).cost_}
    return _search("k-modes", name, table, k, KModes(k, random_state=0), peers)


def _prototypes(name: str, table: pd.DataFrame, k: int) -> Case:
    numbers = standardize(table.select_dtypes("number"), spread="std")
    codes = [pd.factorize(table[column])[0] for column in table if column not in numbers]
    cells = np.column_stack([numbers, *codes])
    where = list(range(numbers.shape[1], table.shape[1]))
    peer = kprototypes.KPrototypes(k, gamma=0.5, n_init=1, random_state=0)
    peers = {"kmodes": lambda: peer.fit(cells, categorical=where).cost_}
    return _search("k-prototypes", name, table, k, KPrototypes(k, random_state=0), peers)


def cases() -> Iterator[Case]:
    """Each job at classroom size, at full size, and on real data."""
    penguins = data.penguins()[0]
    yield _gower("penguins", penguins)
    yield _gower("complete", mixed_table(4000, 6, 6, 5))
    yield _gower("5% gaps", mixed_table(4000, 6, 6, 5, gaps=0.05))
    yield _gower("narrow", mixed_table(2000, 1, 1, 5))
    yield _gower("wide", mixed_table(500, 128, 128, 5))
    yield _modes("groups", mixed_table(300, 0, 8, 3), 3)
    yield _modes("groups", mixed_table(10_000, 0, 12, 8), 8)
    yield _modes("wide", mixed_table(500, 0, 256, 5), 5)
    yield _modes("digits, ink or none", data.digits()[0] > 7, 10)
    yield _prototypes("penguins", penguins.dropna(), 3)
    yield _prototypes("groups", mixed_table(4000, 6, 6, 8), 8)
    yield _prototypes("narrow", mixed_table(1000, 1, 1, 4), 4)
    yield _prototypes("wide", mixed_table(500, 128, 128, 5), 5)


def _on_mixed_rows(model):
    def prepare(n: int):
        table = mixed_table(n, 6, 6, 5, gaps=0.02)
        return lambda: model.fit(table)

    return prepare


MEMORY = {
    "CLARA on Gower": (
        20_000,
        _on_mixed_rows(KMedoids(5, metric="gower", method="clara", random_state=0)),
    ),
    "k-prototypes": (20_000, _on_mixed_rows(KPrototypes(5, random_state=0))),
}
